// Wiggs's fractal tree: an ember walks one unit a step along ever shorter branches.
#pragma once
#include "methods/wiggs.h"

enum { TREE_ACROSS = FIRST_OWN_ROW, TREE_BRANCH = TREE_ACROSS + 3, TREE_BRANCH_END, TREE_ROWS };

typedef struct {
  WiggsJob wiggs;
  float first_branch, shortening, turn_sine, turn_cosine, straight_chance, base, life[2];
} EmberTree;

// The frame spins about the branch by none, one or two thirds of a turn, then tips.
KERNEL void tree_fork(const EmberTree *job, int first, Motion *motion, Mask forking) {
  const MotionJob *base = &job->wiggs.motion;
  const Real pick =
      (random_unit(fresh_key(base, first), FIRST_METHOD_DRAW) - job->straight_chance) /
      fmaxf(1 - job->straight_chance, 1e-6f);
  const Mask turns = forking & (pick >= 0.0f);
  const Real cosine = choose(pick < 1 / 3.0f, real(1), real(-0.5f));
  const Real sine =
      only(pick >= 1 / 3.0f, choose(pick < 2 / 3.0f, real(-0.8660254f), real(0.8660254f)));
  const Vector along = normalise(motion->velocity),
               x = row_load_vector(&base->rows, TREE_ACROSS, first), y = cross(along, x);
  const Vector side = add_scaled(scale(y, cosine), x, -sine);
  const Vector tipped =
      add_scaled(scale(along, real(job->turn_cosine)), side, real(-job->turn_sine));
  motion->velocity =
      choose_vector(turns, scale(tipped, real(job->wiggs.unit_m / base->step_s)), motion->velocity);
  row_store_vector(&base->rows, TREE_ACROSS, first,
                   choose_vector(turns, add_scaled(scale(x, cosine), y, sine), x));

  const Real branch = row_load(&base->rows, TREE_BRANCH, first) - job->shortening;
  row_merge(base, TREE_BRANCH, first, forking, branch);
  row_merge(base, TREE_BRANCH_END, first, forking, motion->age + branch);
  motion_kill(base, first, motion, forking & (branch < 1.0f));
}

KERNEL void ember_tree(const EmberTree *job, int first) {
  const MotionJob *base = &job->wiggs.motion;
  if (base->publishing) {
    wiggs_publish(&job->wiggs, first);
    return;
  }
  Mask born;
  Motion motion = motion_step(base, first, &born);
  const Mask forking = motion.age == row_load(&base->rows, TREE_BRANCH_END, first);
  if (any_lane(forking)) tree_fork(job, first, &motion, forking);
  if (any_lane(born)) {
    const Bits key = fresh_key(base, first);
    const float offsets[2] = {1 - job->base / 2, job->base / 2};
    const Real zero = real(0), unit_m = real(job->wiggs.unit_m);
    const Vector root = vector(random_count(offsets, key, 0) * unit_m,
                               random_count(offsets, key, 1) * unit_m, zero);
    motion_bear(base, first, &motion, born, key, root, vector(zero, zero, unit_m / base->step_s),
                random_count(job->life, key, 2));
    for (int axis = 0; axis < 3; axis++)
      row_merge(base, TREE_ACROSS + axis, first, born, real(axis == 0 ? 1 : 0));
    row_merge(base, TREE_BRANCH, first, born, real(job->first_branch));
    row_merge(base, TREE_BRANCH_END, first, born, real(job->first_branch));
  }
  motion_store(base, first, &motion);
}
