#include "render/shader.h"

#include "render/blackbody.h"
#include "slab.h"

#include <pthread.h>

static void prepare_ramp(const Ramp *ramp, Shader *shader) {
  for (int channel = 0; channel < 3; channel++)
    shader->ramp_start[channel] = (float)ramp->stops[0][channel + 1];
  shader->segment_count = ramp->count - 1;
  for (int index = 0; index < shader->segment_count; index++) {
    const double *from = ramp->stops[index], *to = ramp->stops[index + 1];
    RampSegment *segment = &shader->segments[index];
    segment->start_k = (float)from[0];
    segment->per_kelvin = (float)(1 / fmax(to[0] - from[0], 1e-12));
    for (int channel = 0; channel < 3; channel++)
      segment->rise[channel] = (float)(to[channel + 1] - from[channel + 1]);
  }
}

// Against wood: how brightly its soot glows and how much there is, how hot that looks, and how
// bright the blue of the reaction itself is, at the base and throughout.
typedef struct {
  double glow, soot, warmth, base_blue, blue;
} FuelLook;

static const FuelLook FUELS[] = {[FUEL_GAS] = {0.002, 0, 1, 0.3, 0.14},
                                 [FUEL_ALCOHOL] = {0.3, 0.1, 1, 0.2, 0.018},
                                 [FUEL_WAX] = {1, 0.6, 1.06, 0.06, 0},
                                 [FUEL_WOOD] = {1, 1, 1, 0.009, 0},
                                 [FUEL_OIL] = {2.6, 4, 0.92, 0.01, 0}};

static double entry_kelvin(int entry) { return COLDEST_GLOW_K * GLOW_STEPS / fmax(entry, 0.5); }

// True luminance rises 170,000-fold from 1000 to 2000 K. No camera holds that, so it is raised to
// the power `contrast`. The table's last entries stay black.
static void prepare_glow(const Shade *shade, Shader *shader) {
  // The CH and C2 bands near 431 and 516 nm, as a camera sees them.
  static const double reaction_rgb[3] = {0.15, 0.85, 3.6};
  const FuelLook *fuel = &FUELS[shade->model == MODEL_FLAME ? shade->fuel : FUEL_WOOD];
  const double blue_k = shade->model == MODEL_FLAME ? shade->blue_k : 0;
  double reference[3];
  blackbody_xyz(shade->reference_k, reference);
  for (int entry = 0; entry < GLOW_STEPS; entry++) {
    const double kelvin = entry_kelvin(entry);
    const float ready = blue_k > FRESH_K ? (float)((kelvin - FRESH_K) / (blue_k - FRESH_K)) : 9;
    const double soot = smoothstep(1.5f * ready - 0.5f);
    double xyz[3], rgb[3];
    blackbody_xyz(fuel->warmth * kelvin, xyz);
    xyz_to_unit_rgb(xyz, rgb);
    const double luminance =
        fmin(fuel->glow * soot * pow(xyz[1] / reference[1], shade->contrast), 1e15);
    const double blue =
        smoothstep(1.4f * ready) * (fuel->base_blue * smoothstep(4 - 3.6f * ready) +
                                    fuel->blue * fmin(kelvin / 2000, 1) * fmin(kelvin / 2000, 1));
    for (int channel = 0; channel < 3; channel++)
      shader->glow[entry][channel] =
          (float)(shade->brightness_per_m * shade->tint[channel] *
                  (luminance * rgb[channel] + blue * reaction_rgb[channel]));
    shader->glow[entry][3] = (float)(fuel->soot * soot);
  }
  shader->glow[GLOW_STEPS][3] = (float)fuel->soot;
}

void shader_prepare(const Shade *shade, Quality quality, Shader *shader) {
  *shader = (Shader){.model = shade->model,
                     .falloff_degree = shade->falloff == FALLOFF_BIWEIGHT ? BIWEIGHT_DEGREE
                                       : quality == QUALITY_FINAL         ? FINE_SMOOTHSTEP_DEGREE
                                                                          : SMOOTHSTEP_DEGREE,
                     .extinction_per_m = (float)shade->extinction_per_m,
                     .per_sheet_density = (float)(1 / shade->sheet_density),
                     .sheet_width = (float)shade->sheet_width,
                     .core = (float)shade->core};
  if (shade->model == MODEL_RAMP) prepare_ramp(&shade->ramp, shader);
  if (shade->model == MODEL_FLAME || shade->model == MODEL_EMBER) prepare_glow(shade, shader);
  for (int channel = 0; shade->model == MODEL_SMOKE && channel < 3; channel++)
    shader->ramp_start[channel] = (float)shade->colour[channel];
}

bool shader_show_temperature(Shader *shader) {
  for (int entry = 0; entry < GLOW_STEPS; entry++) {
    float *glow = shader->glow[entry];
    glow[1] += glow[0] + glow[2];
    glow[0] = glow[1] * (float)entry_kelvin(entry);
  }
  prepare_ramp(&(Ramp){2, {{0, 0, 1, 0}, {1e6, 1e6, 1, 0}}}, shader);
  return !takes_alpha(shader->model);
}

static Shader coals;

static void prepare_coals(void) {
  shader_prepare(&(Shade){.model = MODEL_EMBER,
                          .brightness_per_m = 1.1,
                          .reference_k = 1300,
                          .contrast = 0.5,
                          .sheet_density = 1,
                          .tint = {1, 1, 1}},
                 QUALITY_GOOD, &coals);
}

const Shader *coal_shader(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_coals);
  return &coals;
}
