#include "render/shader.h"

#include "render/blackbody.h"
#include "slab.h"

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

// True luminance rises 170,000-fold from 1000 to 2000 K. No camera holds that, so it is raised to
// the power `contrast`. The table's last entries stay black.
static void prepare_glow(const Shade *shade, Shader *shader) {
  double reference[3];
  blackbody_xyz(shade->reference_k, reference);
  for (int entry = 0; entry < GLOW_STEPS; entry++) {
    double xyz[3], rgb[3];
    blackbody_xyz(COLDEST_GLOW_K * GLOW_STEPS / fmax(entry, 0.5), xyz);
    xyz_to_unit_rgb(xyz, rgb);
    const double luminance =
        fmin(shade->brightness_per_m * pow(xyz[1] / reference[1], shade->contrast), 1e20);
    for (int channel = 0; channel < 3; channel++)
      shader->glow[entry][channel] = (float)(luminance * rgb[channel]);
  }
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
