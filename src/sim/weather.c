#include "sim/weather.h"

#include "noise.h"

AirSettings weather_at(const Scene *scene, double time_s) {
  AirSettings weather = POSED(AirSettings, scene->tracks, &scene->air, time_s);
  const Fractal gusts = {0.8f, 2.3f, 3};
  for (uint32_t axis = 0; axis < 2 && weather.gust_m_per_s > 0; axis++) {
    const Vector at = vector((float)(time_s / weather.gust_s), 0.37f, 0.61f);
    weather.wind_m_per_s[axis] +=
        weather.gust_m_per_s *
        clamp(2 * fractal_noise(&gusts, random_key((uint32_t)scene->seed, axis), at).value, -1, 1);
  }
  return weather;
}

double weather_range(const Scene *scene, double least_m_per_s[3], double greatest_m_per_s[3]) {
  double top = 0, time_s;
  for (int index = 0; tracks_moment(scene->tracks, &scene->air, sizeof scene->air, index, &time_s);
       index++) {
    const AirSettings weather = POSED(AirSettings, scene->tracks, &scene->air, time_s);
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
      const double wind = weather.wind_m_per_s[axis],
                   gust = axis < 2 ? 0.7 * weather.gust_m_per_s : 0;
      least_m_per_s[axis] = index ? fmin(least_m_per_s[axis], wind - gust) : wind - gust;
      greatest_m_per_s[axis] = index ? fmax(greatest_m_per_s[axis], wind + gust) : wind + gust;
      squared += wind * wind;
    }
    top = fmax(top, sqrt(squared) + weather.gust_m_per_s + fabs(weather.vortex_m_per_s));
  }
  return top;
}
