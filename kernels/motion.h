// What the simple particle methods share: moving, ageing, being born and being published.
//
// A particle holds its place at the last step and the velocity that takes it to the next, so a
// frame between steps lies on its path. Each runs a random part of a step behind the clock, which
// spreads the births within a step.
#pragma once
#include "emitter.h"
#include "swarm.h"

enum {
  ROW_VELOCITY = FIRST_METHOD_ROW, // metres a second
  ROW_LIFE = ROW_VELOCITY + 3,     // in steps, as ROW_AGE is here; it is dead once as old as this
  ROW_KEY,                         // the bits of its own random key
  FIRST_OWN_ROW
};

// Starts each such method's job. Its one kernel steps, or if `publishing` fills the frame.
typedef struct {
  Rows rows;
  int32_t *copies;    // NULL in a fixed pool, where the dead wait in their places to be reborn
  int first_newborn;  // otherwise, places from here on are born in this step
  float birth_chance; // for each empty place in a pool, each step
  uint32_t step_key, layer_key;
  float step_s, time_s;
  float wind_m_per_s[3];
  Emitter emitter;
  bool publishing;
  float elapsed_s;
  Particles frame;
} MotionJob;

typedef struct {
  Vector position, velocity;
  Real age, life;
} Motion;

KERNEL Motion motion_load(const MotionJob *job, int first) {
  const Rows *rows = &job->rows;
  const Motion motion = {row_load_vector(rows, ROW_POSITION, first),
                         row_load_vector(rows, ROW_VELOCITY, first), row_load(rows, ROW_AGE, first),
                         row_load(rows, ROW_LIFE, first)};
  return motion;
}

KERNEL void motion_store(const MotionJob *job, int first, const Motion *motion) {
  row_store_vector(&job->rows, ROW_POSITION, first, motion->position);
  row_store_vector(&job->rows, ROW_VELOCITY, first, motion->velocity);
  row_store(&job->rows, ROW_AGE, first, motion->age);
}

KERNEL Bits own_key(const MotionJob *job, int first) {
  return to_bits(row_load(&job->rows, ROW_KEY, first));
}
KERNEL Bits fresh_key(const MotionJob *job, int first) {
  return random_key(bits_of(job->step_key), (Bits)(first + lane_index()));
}

KERNEL void row_merge(const MotionJob *job, int row, int first, Mask mask, Real value) {
  row_store(&job->rows, row, first, choose(mask, value, row_load(&job->rows, row, first)));
}

// Takes one step, and sets `born` for the places that are to be filled.
KERNEL Motion motion_step(const MotionJob *job, int first, Mask *born) {
  Motion motion = motion_load(job, first);
  const Mask alive = motion.age < motion.life;
  motion.position = add_scaled(motion.position, motion.velocity, real(job->step_s));
  motion.age += 1.0f;
  *born = mask_not(alive);
  if (job->copies) {
    *born = first + lane_index() >= job->first_newborn;
    store_whole(job->copies + first, choose_whole(alive | *born, whole(1), whole(0)));
  } else if (job->birth_chance < 1 && any_lane(*born)) {
    *born &= random_unit(fresh_key(job, first), FIRST_METHOD_DRAW - 1) < job->birth_chance;
  }
  return motion;
}

KERNEL void motion_bear(const MotionJob *job, int first, Motion *motion, Mask born, Bits key,
                        Vector position, Vector velocity, Real life) {
  motion->position = choose_vector(born, position, motion->position);
  motion->velocity = choose_vector(born, velocity, motion->velocity);
  motion->age = only(mask_not(born), motion->age);
  motion->life = choose(born, life, motion->life);
  row_store(&job->rows, ROW_LIFE, first, motion->life);
  row_merge(job, ROW_KEY, first, born, from_bits(key));
}

KERNEL void motion_kill(const MotionJob *job, int first, Motion *motion, Mask dying) {
  if (!any_lane(dying)) return;
  motion->life = choose(dying, minimum(motion->age, motion->life), motion->life);
  row_store(&job->rows, ROW_LIFE, first, motion->life);
}

// Evenly between the two numbers of a pair.
KERNEL Real random_between(const float range[2], Bits key, uint32_t draw) {
  return blend(real(range[0]), real(range[1]), random_unit(key, draw));
}

// A particle at the frame's instant. Methods fill in the second half.
typedef struct {
  Vector position, velocity;
  Bits key;
  Real age_s, spent; // the second as a share of its life
  Real radius_m, density, kelvin, alpha;
  Vector colour;
} Look;

// The share of a step by which a particle runs behind the clock.
KERNEL Real motion_lag(Bits key) { return random_unit(key, FIRST_METHOD_DRAW - 2); }

KERNEL Look look_begin(const MotionJob *job, int first) {
  const Motion motion = motion_load(job, first);
  Look look;
  look.key = own_key(job, first);
  const Real ahead_s = job->elapsed_s - job->step_s * motion_lag(look.key);
  look.position = add_scaled(motion.position, motion.velocity, ahead_s);
  look.velocity = motion.velocity;
  look.age_s = motion.age * job->step_s + ahead_s;
  look.spent = clamp(look.age_s / maximum_of(motion.life * job->step_s, 1e-9f), 0, 1);
  look.radius_m = look.density = look.kelvin = look.alpha = real(1);
  look.colour = vector(real(1), real(1), real(1));
  return look;
}

#define MOTION_CHANNELS                                                                            \
  (CHANNEL_BIT(CHANNEL_DENSITY) | VELOCITY_CHANNELS | CHANNEL_SPAN(CHANNEL_AGE, CHANNEL_ID))

KERNEL void look_publish(const MotionJob *job, int first, const Look *look) {
  const Particles *frame = &job->frame;
  publish_vector(frame, CHANNEL_X, first, look->position, 18);
  publish_vector(frame, CHANNEL_VX, first, look->velocity, 10);
  publish(frame, CHANNEL_DENSITY, first, only(look->age_s >= 0.0f, look->density), 10);
  publish(frame, CHANNEL_AGE, first, look->age_s, 16);
  publish(frame, CHANNEL_SPENT, first, look->spent, 10);
  store(frame->values[CHANNEL_ID] + first, to_real((Whole)(look->key >> 16)));
  if (frame->values[CHANNEL_RADIUS]) publish(frame, CHANNEL_RADIUS, first, look->radius_m, 10);
  if (frame->values[CHANNEL_TEMPERATURE])
    publish(frame, CHANNEL_TEMPERATURE, first, look->kelvin, 12);
  if (frame->values[CHANNEL_RED]) publish_vector(frame, CHANNEL_RED, first, look->colour, 10);
  if (frame->values[CHANNEL_ALPHA]) publish(frame, CHANNEL_ALPHA, first, look->alpha, 10);
}

KERNEL void motion_mark_living(const MotionJob *job, int first) {
  const Mask alive = row_load(&job->rows, ROW_AGE, first) < row_load(&job->rows, ROW_LIFE, first);
  store_whole(job->copies + first, choose_whole(alive, whole(1), whole(0)));
}
