// The air far from any fire.
#pragma once
#include "model/settings.h"

// With its keyframes, and with the gust of the moment added to its wind.
AirSettings weather_at(const Scene *scene, double time_s);
// The least and the greatest that the wind ever is along each axis. Returns its top speed.
double weather_range(const Scene *scene, double least_m_per_s[3], double greatest_m_per_s[3]);
