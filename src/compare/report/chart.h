// Charts with axes, units and a legend.
#pragma once
#include "compare/report/page.h"
#include "compare/report/table.h"

enum { MAX_SERIES = 32, MAX_CHART_ROWS = 16 };

typedef enum {
  PLOT_LINES,
  PLOT_MARKED_LINES, // a few measured points
  PLOT_BARS,         // one a row, stacked by series; y is the row's number
  PLOT_RANGES,       // a point and its interval a row; likewise
} PlotKind;

typedef struct {
  const char *title; // with its unit
  bool logarithmic, from_zero;
  double from, to; // always in view, if they differ
} Axis;

typedef struct {
  int series;
  double x, y;
  double low, high; // of the measured one of the two; NaN if unknown
} ChartPoint;

typedef struct {
  const char *label;
  int colour;
  bool dashed;
} Series;

typedef struct {
  const char *name, *title, *caption;
  PlotKind kind;
  Axis x, y;
  int row_count, series_count;
  const char *rows[MAX_CHART_ROWS];
  Series series[MAX_SERIES];
  GArray *points;
} Chart;

// Points go to the series last begun. Its label must outlive the chart.
void chart_series(Chart *chart, const char *label, int colour, bool dashed);
void chart_point(Chart *chart, double x, double y);
void chart_range(Chart *chart, double x, double y, double low, double high);
void chart_clear(Chart *chart);

bool chart_draw(const Chart *chart, PageFormat format, FILE *stream, Error *error);
// Its points, which the caller clears.
Table chart_table(const Chart *chart);

// 1, 2 or 5 times a power of ten, and no less than `least`.
double round_step(double least);
