// New parcels: from a source's sites, or as the smoke that a flame's parcels leave.
#pragma once
#include "parcel.h"
#include "source.h"

typedef struct {
  Rows rows; // the new parcels only
  int32_t *copies;
  Rows sites;       // this step's
  Pose pose, later; // at the step's start and end, so that a fast source leaves no gaps
  float growth;     // of the source, against its sites
  Patches patches;
  FuelBed bed;
  uint32_t key;
  float step_s, sigma_m, fuel;
  bool throws;
  float speed_m_per_s, scatter;
} ParcelBirth;

KERNEL Triangle ball(Real variance) {
  const Triangle round = {variance, real(0), variance, real(0), real(0), variance};
  return round;
}

KERNEL void parcel_birth(const ParcelBirth *job, int first) {
  const Whole index = first + lane_index();
  const Bits key = random_key(bits_of(job->key), (Bits)index);
  const Vector site = row_load_vector(&job->sites, SITE_POSITION, first),
               outward = row_load_vector(&job->sites, SITE_NORMAL, first);
  const Real rim = row_load(&job->sites, SITE_RIM, first),
             when = (to_real(index) + 0.5f) / (float)job->rows.count;
  const FuelBed *bed = &job->bed;
  Real share = patch_share(&job->patches, patch_noise(&job->patches, site, rim), rim);
  if (bed->lit_s)
    share *= bed_vigour(
        bed,
        bed->time_s - gather(bed->lit_s, grid_nearest(&bed->grid, grid_place(&bed->grid, site))));

  const Vector own =
      add_scaled(scale(site, real(job->growth)), outward, job->sigma_m * (3.0f - 1.5f * rim));
  const Vector start = pose_place(&job->pose, own),
               travel = subtract(pose_place(&job->later, own), start);
  Parcel parcel;
  parcel.position = add_scaled(start, travel, when);
  parcel.covariance = ball(real(job->sigma_m * job->sigma_m));
  parcel.covariance.zz *= 3.0f; // it meets the next one
  parcel.fuel = share * job->fuel;
  parcel.age = -job->step_s * when;
  parcel.spent = real(0);
  parcel_store(&job->rows, first, &parcel, vector(real(0), real(0), real(0)));
  store_whole(job->copies + first, choose_whole(share > 0.02f, whole(1), whole(0)));
  if (!job->throws) return;

  // Neighbours in place and time stray alike, so a jet breaks into billows and not into spray.
  const Vector near = add_scaled(scale(outward, real(1.7f)), site, real(0.5f * job->patches.per_m));
  const Vector phase = vector(near.x, near.y, near.z + 9.0f * job->patches.time);
  const Vector stray = smooth_noise(bits_of(job->patches.key + 2), phase).gradient;
  const Vector jitter = vector(random_signed(key, 0), random_signed(key, 1), random_signed(key, 2));
  const Vector aim =
      add_scaled(pose_turn(&job->pose, outward),
                 add_scaled(scale(stray, real(0.85f)), jitter, real(0.33f)), real(job->scatter));
  row_store_vector(&job->rows, PARCEL_THROW, first, scale(aim, real(job->speed_m_per_s)));
}

typedef struct {
  Rows rows; // room for one parcel of smoke for each of the flame's
  int32_t *copies;
  Rows flame;
  AirField air;
  uint32_t key;
  float chance_per_fuel; // in this step
  float sigma_m, fuel, step_s;
} SootBirth;

// Soot escapes as the flame dies, so each parcel may leave smoke in the last part of its life. One
// that has strayed into cold air leaves none, as that would be a lone ball.
KERNEL void soot_birth(const SootBirth *job, int first) {
  const Bits key = random_key(bits_of(job->key), (Bits)(first + lane_index()));
  const Real dying = smoothstep(4.0f * row_load(&job->flame, PARCEL_SPENT, first) - 1.2f);
  const Vector at = row_load_vector(&job->flame, ROW_POSITION, first);
  const Real warmth =
      gather(job->air.warmth, grid_nearest(&job->air.grid, grid_place(&job->air.grid, at)));
  const Real chance = job->chance_per_fuel * dying * smoothstep(2.0f * warmth - 0.3f) *
                      row_load(&job->flame, PARCEL_FUEL, first);
  const Mask born = random_unit(key, 0) < only(first + lane_index() < job->flame.count, chance);
  store_whole(job->copies + first, choose_whole(born, whole(1), whole(0)));
  if (!any_lane(born)) return;
  const Vector none = vector(real(0), real(0), real(0));
  const Parcel parcel = {at,
                         none,
                         ball(real(job->sigma_m * job->sigma_m)),
                         real(job->fuel),
                         -job->step_s * random_unit(key, 1),
                         real(0),
                         real(0)};
  parcel_store(&job->rows, first, &parcel, none);
}
