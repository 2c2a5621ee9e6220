#include "render/blackbody.h"

#include "render/observer.h"

#include <math.h>

void blackbody_xyz(double kelvin, double xyz[3]) {
  const double first_constant_w_m2 = 1.191042972e-16, second_constant_m_k = 1.438776877e-2;
  const double lumens_per_watt = 683;
  xyz[0] = xyz[1] = xyz[2] = 0;
  for (int sample = 0; sample < OBSERVER_SAMPLES; sample++) {
    const double wavelength_m = 1e-9 * (OBSERVER_FIRST_NM + OBSERVER_STEP_NM * sample);
    const double squared = wavelength_m * wavelength_m;
    const double radiance = first_constant_w_m2 / (squared * squared * wavelength_m) /
                            expm1(second_constant_m_k / (wavelength_m * kelvin));
    for (int axis = 0; axis < 3; axis++)
      xyz[axis] += lumens_per_watt * radiance * OBSERVER[sample][axis] * OBSERVER_STEP_NM * 1e-9;
  }
}

void xyz_to_unit_rgb(const double xyz[3], double rgb[3]) {
  static const double to_rec709[3][3] = {{3.2409699, -1.5373832, -0.4986108},
                                         {-0.9692436, 1.8759675, 0.0415551},
                                         {0.0556301, -0.2039770, 1.0569715}};
  double lowest = 0;
  for (int channel = 0; channel < 3; channel++) {
    const double *row = to_rec709[channel];
    rgb[channel] = (row[0] * xyz[0] + row[1] * xyz[1] + row[2] * xyz[2]) / xyz[1];
    lowest = fmin(lowest, rgb[channel]);
  }
  for (int channel = 0; channel < 3; channel++)
    rgb[channel] = (rgb[channel] - lowest) / (1 - lowest);
}

void white_balance(double kelvin, double gain[3]) {
  double xyz[3], white[3];
  blackbody_xyz(kelvin, xyz);
  xyz_to_unit_rgb(xyz, white);
  blackbody_xyz(6500, xyz);
  xyz_to_unit_rgb(xyz, gain);
  for (int channel = 0; channel < 3; channel++) gain[channel] /= white[channel];
}
