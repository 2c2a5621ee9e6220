// The source that `flame-flow` and `smoke-flow` share: a shape, a power, and when it burns.
#pragma once
#include "sim/method.h"

typedef enum {
  SOURCE_DISC,
  SOURCE_BOX,
  SOURCE_SPHERE,
  SOURCE_LINE,
  SOURCE_JET,
  SOURCE_BURST,
  SOURCE_MESH
} SourceShape;

typedef struct {
  int shape; // SourceShape
  double centre_m[3], direction[3], turn_degrees;
  double radius_m, size_m[3], length_m;
  char object[NAME_CAPACITY];
  double speed_m_per_s, scatter;
  double power_kw, start_s, duration_s;
  double spread_m_per_s, spread_from_m[3];
  int lit;
  double patchiness, swirl, detail;
} SourceSettings;

// clang-format off
#define SOURCE(flags, name) SIMULATED | (flags), offsetof(SourceSettings, name)
#define SOURCE_PARAMETERS \
  {"power", PARAMETER_NUMBER, SOURCE(AUTOMATIC | KEYABLE, power_kw), "auto", 0, 1e8, "kW", \
   "The heat that it releases: a candle is 0.08, a campfire 130. The lattice and its step follow from this. `auto` suits the emitter's shape and size."}, \
  {"start", PARAMETER_NUMBER, SOURCE(AUTOMATIC, start_s), "auto", -600, 1e6, "s", \
   "When it is lit. `auto` is long enough before frame 1 to be steady, but 0 for a burst or a fire that spreads."}, \
  {"duration", PARAMETER_NUMBER, SOURCE(AUTOMATIC, duration_s), "auto", 1e-3, 1e6, "s", \
   "How long any one place burns. `auto` is for ever, but a moment for a burst."}, \
  {"emitter.shape", PARAMETER_CHOICE, SOURCE(0, shape), "disc", 0, 0, "disc|box|sphere|line|jet|burst|mesh", \
   "A jet is a disc that throws its fuel, and a burst a sphere that does. `mesh` is the surface of `emitter.object`, and moves with it."}, \
  {"emitter.centre", PARAMETER_VECTOR, SOURCE(KEYABLE, centre_m), "[0, 0, 0]", -100, 100, "m", \
   "The middle of the emitter, or of a box's base. The ground is at z = 0."}, \
  {"emitter.direction", PARAMETER_VECTOR, SOURCE(KEYABLE, direction), "[0, 0, 1]", -1e6, 1e6, "", \
   "The way that it faces."}, \
  {"emitter.turn", PARAMETER_NUMBER, SOURCE(KEYABLE, turn_degrees), "0", -1e6, 1e6, "degrees", \
   "Turns a box or line about that direction. A line starts along x."}, \
  {"emitter.radius", PARAMETER_NUMBER, SOURCE(AUTOMATIC | KEYABLE, radius_m), "auto", 0.001, 50, "m", \
   "Or half a line's width. `auto` is 0.275 for a disc, 0.15 for a sphere or burst, and 0.03 for a line or jet."}, \
  {"emitter.size", PARAMETER_VECTOR, SOURCE(0, size_m), "[0.5, 0.5, 0]", 0, 100, "m", \
   "A box's sides. Its top and sides burn."}, \
  {"emitter.length", PARAMETER_NUMBER, SOURCE(0, length_m), "1", 0.001, 100, "m", "Of a line."}, \
  {"emitter.object", PARAMETER_NAME, SOURCE(0, object), "", 0, 0, "", \
   "The object that burns. Naming one makes the shape `mesh`."}, \
  {"emitter.speed", PARAMETER_NUMBER, SOURCE(AUTOMATIC | KEYABLE, speed_m_per_s), "auto", 0, 100, "m/s", \
   "At which fuel leaves the surface. `auto` is 12 for a jet, 6 for a burst, and otherwise 0."}, \
  {"emitter.scatter", PARAMETER_NUMBER, SOURCE(AUTOMATIC | KEYABLE, scatter), "auto", 0, 2, "", \
   "How unevenly it is thrown."}, \
  {"spread.speed", PARAMETER_NUMBER, SOURCE(0, spread_m_per_s), "0", 0, 100, "m/s", \
   "At which flame creeps over the emitter on the level; it climbs four times as fast, and catches from hot gas and embers. At 0 all is lit at once."}, \
  {"spread.from", PARAMETER_VECTOR, SOURCE(AUTOMATIC, spread_from_m), "auto", -1e4, 1e4, "m", \
   "It is lit nearest here. `auto` is at its lowest."}, \
  {"spread.lit", PARAMETER_CHOICE, SOURCE(0, lit), "yes", 0, 0, "no|yes", \
   "With `no` it waits for an ember or another fire."}, \
  {"patchiness", PARAMETER_NUMBER, SOURCE(0, patchiness), "1", 0, 1, "", \
   "0 is an even pool; 1 burns in drifting patches, which make separate tongues."}, \
  {"swirl", PARAMETER_NUMBER, SOURCE(KEYABLE, swirl), "1", 0, 3, "", \
   "The strength of eddies too small for the lattice."}, \
  {"detail", PARAMETER_NUMBER, SOURCE(0, detail), "1", 0.25, 3, "", \
   "How fine the parcels are. Their number grows with its cube."}
// clang-format on

// The fire that all the constants are for. Others follow Froude scaling: lengths grow with the
// power to the 2/5, and times and speeds with the square root of that.
#define REFERENCE_KW 130.0
#define REFERENCE_DIAMETER_M 0.55

// A source with nothing left to `auto`, at the most that its keyframes make of it.
typedef struct {
  const Scene *scene;
  const SourceSettings *settings;
  const Object *object; // NULL unless it is a mesh
  SourceShape shape;
  double radius_m, area_m2, power_kw, speed_m_per_s, scatter;
  double start_s, duration_s; // either may be infinite
  double spread_m_per_s;
  float low_m[3], high_m[3]; // in its own space
  double size, pace;         // lengths and times, against the reference fire's
} Source;

// `usual_share` scales the `auto` power.
Source source_describe(const Scene *scene, const SourceSettings *settings, double usual_share);
// Its keyed settings at a time, with `auto` filled in.
SourceSettings source_at(const Source *source, double time_s);
Pose source_pose(const Source *source, double time_s);
// The air for a plume `height` times the usual flame's, whose parcels last `life_s`.
AirClaim source_claim(const Source *source, double height, double life_s, double throw_s);

// Host rows of `count` sites, which the caller frees. In source_sites.c.
Rows source_sites(const Source *source, int count, Error *error);
