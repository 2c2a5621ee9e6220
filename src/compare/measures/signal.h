// Summaries of a value that arrives once a frame, in memory that does not grow.
#pragma once

typedef struct {
  int count;
  double mean, squares;
} Moments;

// Passes over NaN.
void moments_add(Moments *moments, double value);
// Both are NaN with too few values. The second is the sample's standard deviation.
double moments_mean(const Moments *moments);
double moments_deviation(const Moments *moments);

enum { TRACE_POINTS = 600, SPECTRUM_WINDOW = 256, LEAST_SPECTRUM_WINDOW = 16 };

// For a chart. In a long clip each point is the mean of `stride` frames.
typedef struct {
  int stride;
  Moments all, points[TRACE_POINTS];
} Trace;

static inline int trace_stride(int frame_count) { return (frame_count - 1) / TRACE_POINTS + 1; }
void trace_add(Trace *trace, int index, double value);

// Welch's estimate, from Hann windows that overlap by half.
typedef struct {
  int window; // 0 if the clip is too short
  int count, segments;
  double recent[SPECTRUM_WINDOW], power[SPECTRUM_WINDOW / 2 + 1];
} Spectrum;

void spectrum_start(Spectrum *spectrum, int frame_count);
void spectrum_add(Spectrum *spectrum, double value);
// Of a sine at `bin` cycles a window, as a share of the mean value.
double spectrum_amplitude(const Spectrum *spectrum, int bin);
// The strongest frequency in cycles a frame, between bins; NaN if there is no peak.
double spectrum_peak(const Spectrum *spectrum);
