#include "compare/measures/signal.h"

#include <math.h>

void moments_add(Moments *moments, double value) {
  if (isnan(value)) return;
  const double step = value - moments->mean;
  moments->mean += step / ++moments->count;
  moments->squares += step * (value - moments->mean);
}

double moments_mean(const Moments *moments) { return moments->count ? moments->mean : NAN; }

double moments_deviation(const Moments *moments) {
  return moments->count > 1 ? sqrt(moments->squares / (moments->count - 1)) : NAN;
}

void trace_add(Trace *trace, int index, double value) {
  moments_add(&trace->all, value);
  moments_add(&trace->points[index / trace->stride], value);
}

void spectrum_start(Spectrum *spectrum, int frame_count) {
  const int window = frame_count < SPECTRUM_WINDOW ? frame_count : SPECTRUM_WINDOW;
  *spectrum = (Spectrum){.window = window < LEAST_SPECTRUM_WINDOW ? 0 : window};
}

// A window is short and rare, so its transform is summed as defined.
void spectrum_add(Spectrum *spectrum, double value) {
  const int window = spectrum->window;
  if (!window) return;
  spectrum->recent[spectrum->count++ % window] = value;
  if (spectrum->count < window || (spectrum->count - window) % (window / 2)) return;
  double mean = 0, tapered[SPECTRUM_WINDOW];
  for (int at = 0; at < window; at++) mean += spectrum->recent[at] / window;
  for (int at = 0; at < window; at++)
    tapered[at] = (spectrum->recent[(spectrum->count + at) % window] - mean) / fmax(mean, 1e-30) *
                  (1 - cos(2 * M_PI * at / window));
  for (int bin = 0; bin <= window / 2; bin++) {
    double real = 0, imaginary = 0;
    for (int at = 0; at < window; at++) {
      real += tapered[at] * cos(2 * M_PI * bin * at / window);
      imaginary += tapered[at] * sin(2 * M_PI * bin * at / window);
    }
    spectrum->power[bin] += real * real + imaginary * imaginary;
  }
  spectrum->segments++;
}

double spectrum_amplitude(const Spectrum *spectrum, int bin) {
  return sqrt(spectrum->power[bin] / spectrum->segments) * (2 * bin == spectrum->window ? 1 : 2) /
         spectrum->window;
}

// Slow drift falls away from the first bin, so only a bin above the one before it can be a peak.
double spectrum_peak(const Spectrum *spectrum) {
  const double *power = spectrum->power;
  int best = 0;
  for (int bin = 2; bin <= spectrum->window / 2; bin++)
    if (power[bin] > power[bin - 1] && (!best || power[bin] > power[best])) best = bin;
  if (!best) return NAN;
  const double middle = spectrum_amplitude(spectrum, best),
               below = spectrum_amplitude(spectrum, best - 1),
               above = best < spectrum->window / 2 ? spectrum_amplitude(spectrum, best + 1) : below;
  if (middle < 1e-9) return NAN;
  // Exact for one sine under a Hann window.
  return (best + 2 * (above - below) / (below + 2 * middle + above)) / spectrum->window;
}
