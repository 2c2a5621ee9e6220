#include "compare/report/chart.h"

#include "base/memory.h"

#include <math.h>

// As wide as the text of a thesis. All lengths are in points.
static const double WIDTH = 440, PLOT_HEIGHT = 180, MARGIN = 10, TOP = 30, KEY_WIDTH = 24;
static const Writing SMALL = {.size = 8.5, .width = 380};

void chart_series(Chart *chart, const char *label, int colour, bool dashed) {
  chart->series[chart->series_count++] = (Series){label, colour, dashed};
}

void chart_range(Chart *chart, double x, double y, double low, double high) {
  const ChartPoint point = {chart->series_count - 1, x, y, low, high};
  if (!chart->points) chart->points = g_array_new(false, false, sizeof point);
  g_array_append_val(chart->points, point);
}

void chart_point(Chart *chart, double x, double y) { chart_range(chart, x, y, NAN, NAN); }
void chart_clear(Chart *chart) {
  if (chart->points) g_array_unref(chart->points);
  chart->points = NULL;
}

static int point_count(const Chart *chart) { return chart->points ? (int)chart->points->len : 0; }

static ChartPoint point_at(const Chart *chart, int index) {
  return g_array_index(chart->points, ChartPoint, index);
}

static bool has_rows(const Chart *chart) { return chart->kind >= PLOT_BARS; }

Table chart_table(const Chart *chart) {
  static const Column columns[] = {{"series", "", WORDS}, {"x", "", 0},    {"y", "", 0},
                                   {"low", "", 0},        {"high", "", 0}, {0}};
  Table table = {.name = chart->name, .columns = columns};
  for (int index = 0; index < point_count(chart); index++) {
    const ChartPoint point = point_at(chart, index);
    table_words(&table, "%s", chart->series[point.series].label);
    table_number(&table, point.x);
    if (has_rows(chart))
      table_words(&table, "%s", chart->rows[(int)point.y]);
    else
      table_number(&table, point.y);
    table_number(&table, point.low);
    table_number(&table, point.high);
  }
  return table;
}

double round_step(double least) {
  const double power = pow(10, floor(log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

// Values are in decades on a logarithmic one.
typedef struct {
  bool logarithmic;
  double low, high, step;
  double start, end; // on the page
} Scale;

static double scale_value(const Scale *scale, double value) {
  return scale->logarithmic ? log10(value) : value;
}

static void scale_include(Scale *scale, double value) {
  value = scale_value(scale, value);
  if (isfinite(value)) scale->low = fmin(scale->low, value), scale->high = fmax(scale->high, value);
}

static double scale_place(const Scale *scale, double value) {
  return scale->start + (scale_value(scale, value) - scale->low) / (scale->high - scale->low) *
                            (scale->end - scale->start);
}

static Scale fit_scale(const Chart *chart, bool upward) {
  const Axis *axis = upward ? &chart->y : &chart->x;
  Scale scale = {axis->logarithmic, .low = INFINITY, .high = -INFINITY};
  if (axis->from != axis->to) scale_include(&scale, axis->from), scale_include(&scale, axis->to);
  if (axis->from_zero) scale_include(&scale, 0);
  double stacked[MAX_CHART_ROWS] = {0};
  for (int index = 0; index < point_count(chart); index++) {
    const ChartPoint point = point_at(chart, index);
    if (chart->kind == PLOT_BARS) scale_include(&scale, stacked[(int)point.y] += point.x);
    scale_include(&scale, chart->kind == PLOT_BARS ? 0 : upward ? point.y : point.x);
    if (upward != has_rows(chart))
      scale_include(&scale, point.low), scale_include(&scale, point.high);
  }
  if (scale.low > scale.high) scale.low = scale.high = 0;
  if (scale.high - scale.low <= 1e-6 * fabs(scale.high))
    scale.high += scale.high == 0 ? 1 : 0.1 * fabs(scale.high);
  scale.step = round_step((scale.high - scale.low) / (upward ? 7 : 8));
  if (scale.logarithmic) scale.step = fmax(scale.step, 1);
  const double grain = scale.logarithmic ? 0.1 : scale.step;
  if (scale.logarithmic) scale.low -= 0.03, scale.high += 0.03; // keeps marks off the axes
  scale.low = grain * floor(scale.low / grain + 1e-9);
  if (axis->from == axis->to || scale.high > axis->to)
    scale.high = grain * ceil(scale.high / grain - 1e-9);
  return scale;
}

enum { MAX_TICKS = 32 };

typedef struct {
  int count;
  double values[MAX_TICKS];
  char labels[MAX_TICKS][32];
} Ticks;

static Ticks list_ticks(const Scale *scale) {
  static const double multiples[] = {1, 2, 5};
  const int within = scale->logarithmic && scale->high - scale->low < 2.6 ? 3 : 1;
  Ticks ticks = {0};
  for (int index = 0; index < MAX_TICKS; index++) {
    const int steps = index / within;
    const double at = (floor(scale->low / scale->step) + steps) * scale->step,
                 value = scale->logarithmic ? pow(10, at) * multiples[index % within] : at + 0.0,
                 slack = 1e-6 * scale->step;
    if (scale_value(scale, value) < scale->low - slack ||
        scale_value(scale, value) > scale->high + slack)
      continue;
    const double figure = scale->logarithmic ? value : scale->step;
    ticks.values[ticks.count] = value;
    snprintf(ticks.labels[ticks.count++], sizeof ticks.labels[0], "%.*f",
             (int)CLAMP(-floor(log10(figure) + 1e-9), 0, 12), value);
  }
  return ticks;
}

typedef struct {
  const Chart *chart;
  Page page;
  Scale x, y;
  Ticks across, up;
  double row_height;
} Drawing;

// Okabe and Ito's colours, which most colour-blind readers can tell apart. They repeat with dots.
static void choose_pen(cairo_t *cairo, const Series *series) {
  static const int colours[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                0xe69f00, 0x56b4e9, 0x333333, 0xb8a800};
  const int colour = colours[series->colour % COUNT_OF(colours)];
  cairo_set_source_rgb(cairo, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                       (colour & 255) / 255.0);
  cairo_set_line_width(cairo, series->dashed ? 1 : 1.3);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_set_dash(cairo, series->dashed ? (double[]){4, 2.5} : (double[]){1.3, 1.5},
                 series->dashed || series->colour >= COUNT_OF(colours) ? 2 : 0, 0);
}

static void stroke(cairo_t *cairo, double x, double y, double to_x, double to_y) {
  cairo_move_to(cairo, x, y);
  cairo_line_to(cairo, to_x, to_y);
  cairo_stroke(cairo);
}

// Shapes differ too, for a page printed in grey.
static void draw_mark(cairo_t *cairo, double x, double y, const Series *series) {
  static const int corner_counts[] = {16, 4, 3, 5};
  const int corners = corner_counts[series->colour % COUNT_OF(corner_counts)];
  const double radius = corners > 5 ? 2.3 : 3;
  for (int corner = 0; corner < corners; corner++)
    cairo_line_to(cairo, x + radius * sin(2 * M_PI * corner / corners),
                  y - radius * cos(2 * M_PI * corner / corners));
  cairo_fill(cairo);
}

// Returns its height. With no page it only measures.
static double draw_legend(const Chart *chart, Page *page, double top) {
  if (chart->kind == PLOT_RANGES) return 0;
  double x = MARGIN, y = top, line_height = 0;
  for (const Series *series = chart->series; series < chart->series + chart->series_count;
       series++) {
    double size[2];
    writing_size(SMALL, series->label, size);
    if (x > MARGIN && x + KEY_WIDTH + size[0] > WIDTH - MARGIN)
      x = MARGIN, y += line_height, line_height = 0;
    line_height = fmax(line_height, fmax(size[1], 11) + 2);
    const double middle = y + fmax(size[1], 11) / 2;
    if (page) {
      choose_pen(page->cairo, series);
      if (chart->kind == PLOT_BARS) cairo_set_line_width(page->cairo, 8);
      stroke(page->cairo, x, middle, x + KEY_WIDTH - 5, middle);
      if (chart->kind == PLOT_MARKED_LINES) draw_mark(page->cairo, x + 9.5, middle, series);
      page_write(page, x + KEY_WIDTH, middle, SMALL, series->label);
    }
    x += KEY_WIDTH + size[0] + 14;
  }
  return y + line_height - top;
}

static const Writing ROW_LABEL = {.size = 8.5, .width = 150, .anchor = 1};

static double row_middle(const Drawing *drawing, double row) {
  return TOP + (row + 0.5) * drawing->row_height;
}

static void draw_axes(Drawing *drawing) {
  const Chart *chart = drawing->chart;
  Page *page = &drawing->page;
  const double left = drawing->x.start, right = drawing->x.end, bottom = drawing->y.start;
  cairo_set_line_width(page->cairo, 0.5);
  cairo_set_source_rgb(page->cairo, 0.88, 0.88, 0.88);
  for (int tick = 0; tick < drawing->across.count; tick++) {
    const double x = scale_place(&drawing->x, drawing->across.values[tick]);
    stroke(page->cairo, x, TOP, x, bottom + 3);
    page_write(page, x, bottom + 10, (Writing){8.5, 100, .anchor = 0.5},
               drawing->across.labels[tick]);
  }
  for (int tick = 0; tick < drawing->up.count; tick++) {
    const double y = scale_place(&drawing->y, drawing->up.values[tick]);
    stroke(page->cairo, left - 3, y, right, y);
    page_write(page, left - 6, y, ROW_LABEL, drawing->up.labels[tick]);
  }
  for (int row = 0; row < chart->row_count; row++)
    page_write(page, left - 6, row_middle(drawing, row), ROW_LABEL, chart->rows[row]);
  cairo_set_source_rgb(page->cairo, 0.3, 0.3, 0.3);
  stroke(page->cairo, left, TOP, left, bottom);
  stroke(page->cairo, left, bottom, right, bottom);
  page_write(page, MARGIN, 13, (Writing){10.5, .width = WIDTH - 2 * MARGIN}, chart->title);
  page_write(page, (left + right) / 2, bottom + 25, (Writing){9, WIDTH, .anchor = 0.5},
             chart->x.title);
  if (!has_rows(chart))
    page_write(page, MARGIN + 3, (TOP + bottom) / 2, (Writing){9, 230, 0.5, true}, chart->y.title);
}

static void draw_rows(Drawing *drawing) {
  const Chart *chart = drawing->chart;
  cairo_t *cairo = drawing->page.cairo;
  double stacked[MAX_CHART_ROWS] = {0};
  for (int index = 0; index < point_count(chart); index++) {
    const ChartPoint point = point_at(chart, index);
    const double y = row_middle(drawing, point.y);
    choose_pen(cairo, &chart->series[point.series]);
    if (chart->kind == PLOT_RANGES) {
      stroke(cairo, scale_place(&drawing->x, point.low), y, scale_place(&drawing->x, point.high),
             y);
      draw_mark(cairo, scale_place(&drawing->x, point.x), y, &chart->series[point.series]);
      continue;
    }
    const double from = scale_place(&drawing->x, stacked[(int)point.y]);
    cairo_set_line_width(cairo, 13);
    stroke(cairo, from, y, scale_place(&drawing->x, stacked[(int)point.y] += point.x), y);
  }
}

// A line breaks where a value is missing, and a point left alone there gets a mark.
static void draw_series(Drawing *drawing, int number) {
  const Chart *chart = drawing->chart;
  const Series *series = &chart->series[number];
  cairo_t *cairo = drawing->page.cairo;
  choose_pen(cairo, series);
  for (int pass = 0; pass < 2; pass++) {
    int run = 0;
    double last[2] = {0};
    for (int index = 0; index <= point_count(chart); index++) {
      const ChartPoint point = index < point_count(chart) ? point_at(chart, index)
                                                          : (ChartPoint){number, NAN, NAN, 0, 0};
      if (point.series != number) continue;
      // Zero lies on the floor of a logarithmic axis.
      const double x = scale_place(&drawing->x, point.x),
                   y = point.y == 0 && chart->y.logarithmic ? drawing->y.start
                                                            : scale_place(&drawing->y, point.y);
      if (!isfinite(x + y)) {
        cairo_stroke(cairo);
        if (pass && run == 1) draw_mark(cairo, last[0], last[1], series);
        run = 0;
        continue;
      }
      run++, last[0] = x, last[1] = y;
      if (!pass) cairo_line_to(cairo, x, y);
      if (pass && chart->kind == PLOT_MARKED_LINES) draw_mark(cairo, x, y, series);
      const double low = scale_place(&drawing->y, point.low),
                   high = scale_place(&drawing->y, point.high);
      if (pass && isfinite(low + high)) stroke(cairo, x, low, x, high);
    }
  }
}

bool chart_draw(const Chart *chart, PageFormat format, FILE *stream, Error *error) {
  Drawing drawing = {chart, .x = fit_scale(chart, false), .y = fit_scale(chart, true),
                     .row_height = 22};
  drawing.across = list_ticks(&drawing.x);
  if (!has_rows(chart)) drawing.up = list_ticks(&drawing.y);
  double widest = 0;
  for (int index = 0; index < chart->row_count + drawing.up.count; index++) {
    double size[2];
    writing_size(ROW_LABEL, has_rows(chart) ? chart->rows[index] : drawing.up.labels[index], size);
    widest = fmax(widest, size[0]);
    drawing.row_height = fmax(drawing.row_height, size[1] + 4);
  }
  drawing.x.start = MARGIN + widest + (has_rows(chart) ? 6 : 22);
  drawing.x.end = WIDTH - 2.2 * MARGIN;
  drawing.y.start = TOP + (has_rows(chart) ? chart->row_count * drawing.row_height : PLOT_HEIGHT);
  drawing.y.end = TOP;
  const double legend_top = drawing.y.start + 38;
  page_open(&drawing.page, format, WIDTH, ceil(legend_top + draw_legend(chart, NULL, 0) + 4),
            stream);
  draw_axes(&drawing);
  if (has_rows(chart)) draw_rows(&drawing);
  for (int series = 0; !has_rows(chart) && series < chart->series_count; series++)
    draw_series(&drawing, series);
  draw_legend(chart, &drawing.page, legend_top);
  return page_close(&drawing.page, error);
}
