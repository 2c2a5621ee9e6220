#include "compare/path_chart.h"

#include "base/memory.h"
#include "compare/report/chart.h"
#include "render/camera.h"

#include <cairo.h>

// One view. Its units are points on a page 720 tall, from the panel's corner.
typedef struct {
  cairo_t *cairo;
  const PathChart *chart;
  double size[2], middle_m[3], span_m[3], points_per_m;
  int axes[2]; // across and up
  bool through_camera;
  Camera camera;
} Panel;

static const double MARGIN = 44;

static bool locate(const Panel *panel, const double world_m[3], double at[2]) {
  double offset[2];
  for (int side = 0; side < 2; side++)
    offset[side] = (side ? -1 : 1) *
                   (world_m[panel->axes[side]] - panel->middle_m[panel->axes[side]]) *
                   panel->points_per_m;
  if (panel->through_camera) {
    float seen[3];
    camera_locate(&panel->camera, world_m, seen);
    const Pixels pixels = to_pixels(&panel->camera.view, vector(seen[0], seen[1], seen[2]));
    if (!(seen[2] > 0 && fabsf(pixels.x) + fabsf(pixels.y) < 1e5f)) return false;
    offset[0] = pixels.x, offset[1] = pixels.y;
  }
  for (int side = 0; side < 2; side++) at[side] = panel->size[side] / 2 + offset[side];
  return true;
}

// `anchor` is the share of the text that lies left of x.
static void label(cairo_t *cairo, double x, double y, double anchor, const char *text) {
  cairo_text_extents_t extents;
  cairo_text_extents(cairo, text, &extents);
  cairo_move_to(cairo, x - anchor * extents.x_advance, y + 3.5);
  cairo_show_text(cairo, text);
  cairo_new_path(cairo);
}

static void line(cairo_t *cairo, double x, double y, double to_x, double to_y) {
  cairo_move_to(cairo, x, y);
  cairo_line_to(cairo, to_x, to_y);
  cairo_stroke(cairo);
}

static void draw_grid(const Panel *panel) {
  cairo_t *cairo = panel->cairo;
  const double step_m = round_step(40 / panel->points_per_m), right = panel->size[0] - 12,
               bottom = panel->size[1] - 30;
  for (int side = 0; side < 2; side++) {
    const double middle_m = panel->middle_m[panel->axes[side]];
    for (int offset = -60; offset <= 60; offset++) {
      const double value_m = (round(middle_m / step_m) + offset) * step_m;
      const double at =
          panel->size[side] / 2 + (side ? -1 : 1) * (value_m - middle_m) * panel->points_per_m;
      if (at < (side ? 28 : MARGIN) || at > (side ? bottom : right)) continue;
      const double grey = value_m == 0 ? 0.45 : 0.17;
      cairo_set_source_rgb(cairo, grey, grey, grey);
      line(cairo, side ? MARGIN : at, side ? at : 28, side ? right : at, side ? at : bottom);
      char text[32];
      snprintf(text, sizeof text, "%g", value_m + 0.0);
      cairo_set_source_rgb(cairo, 0.7, 0.7, 0.7);
      label(cairo, side ? MARGIN - 6 : at, side ? at : bottom + 11, side ? 1 : 0.5, text);
    }
  }
}

static void draw_axes(const Panel *panel) {
  const double length_m =
      round_step(fmax(fmax(panel->span_m[0], panel->span_m[1]), panel->span_m[2]) / 5);
  cairo_set_source_rgb(panel->cairo, 0.7, 0.7, 0.7);
  for (int axis = 0; axis < 3; axis++) {
    double tip_m[3] = {0}, from[2], to[2];
    tip_m[axis] = length_m;
    if (!locate(panel, (double[3]){0}, from) || !locate(panel, tip_m, to)) continue;
    line(panel->cairo, from[0], from[1], to[0], to[1]);
    char text[32];
    snprintf(text, sizeof text, " %c %g m", 'x' + axis, length_m);
    label(panel->cairo, to[0], to[1] - 6, 0, text);
  }
}

// On the plane through the middle of the paths. The first pass finds the fastest, which sets the
// scale.
static void draw_arrows(const Panel *panel) {
  const double gap_m = 13 / panel->points_per_m;
  double fastest = 1e-9;
  cairo_set_source_rgb(panel->cairo, 0.35, 0.6, 0.85);
  for (int index = 0; index < 2 * 121 * 121; index++) {
    const int pass = index / (121 * 121), steps[2] = {index % 121 - 60, index / 121 % 121 - 60};
    double at_m[3], tip_m[3], from[2], to[2];
    memcpy(at_m, panel->middle_m, sizeof at_m);
    bool inside = true;
    for (int side = 0; side < 2; side++) {
      at_m[panel->axes[side]] += steps[side] * gap_m;
      inside &= fabs(steps[side] * gap_m) <= panel->span_m[panel->axes[side]] / 2 + gap_m;
    }
    Vector velocity;
    if (!inside || !method_air_velocity(panel->chart->method, panel->chart->state, at_m, &velocity))
      continue;
    fastest = fmax(fastest, length(velocity));
    const double parts[3] = {velocity.x, velocity.y, velocity.z};
    for (int axis = 0; axis < 3; axis++)
      tip_m[axis] = at_m[axis] + 1.5 * gap_m * parts[axis] / fastest;
    if (pass == 0 || !locate(panel, at_m, from) || !locate(panel, tip_m, to)) continue;
    line(panel->cairo, from[0], from[1], to[0], to[1]);
    const double x = 0.3 * (from[0] - to[0]), y = 0.3 * (from[1] - to[1]);
    line(panel->cairo, to[0], to[1], to[0] + x - y / 2, to[1] + y + x / 2);
    line(panel->cairo, to[0], to[1], to[0] + x + y / 2, to[1] + y - x / 2);
  }
  char text[64];
  snprintf(text, sizeof text, "longest arrow: %.2g m/s", fastest);
  label(panel->cairo, panel->size[0] - 12, 16, 1, text);
}

static void draw_paths(const Panel *panel) {
  const Paths *paths = panel->chart->paths;
  for (int index = 0; index < paths->count; index++) {
    const double warmth = fmod(index * 0.618, 1);
    cairo_set_source_rgba(panel->cairo, 1, 0.35 + 0.5 * warmth, 0.1 + 0.3 * warmth,
                          fmax(fmin(8 / sqrt(paths->count), 0.9), 0.05));
    for (int step = 0; step < paths->paths[index].step_count; step++) {
      double world_m[3], at[2];
      for (int axis = 0; axis < 3; axis++)
        world_m[axis] = paths->origin_m[axis] + paths->paths[index].points_m[step][axis];
      if (locate(panel, world_m, at))
        cairo_line_to(panel->cairo, at[0], at[1]);
      else
        cairo_new_sub_path(panel->cairo);
    }
    cairo_stroke(panel->cairo);
  }
}

static void measure(Panel *panel) {
  const Paths *paths = panel->chart->paths;
  for (int axis = 0; axis < 3; axis++) {
    double low = 0, high = 0;
    for (const Path *path = paths->paths; path < paths->paths + paths->count; path++)
      for (int step = 0; step < path->step_count; step++) {
        low = fmin(low, path->points_m[step][axis]);
        high = fmax(high, path->points_m[step][axis]);
      }
    panel->middle_m[axis] = paths->origin_m[axis] + (low + high) / 2;
    panel->span_m[axis] = fmax(high - low, 1e-3);
  }
}

static void draw_panel(Panel *panel, ChartView view, double left, double top) {
  static const char *const titles[] = {"", "XY, from above (m)", "XZ, from the front (m)",
                                       "YZ, from the side (m)", "Camera"};
  cairo_t *cairo = panel->cairo;
  panel->axes[0] = view == CHART_YZ;
  panel->axes[1] = view == CHART_XY ? 1 : 2;
  panel->through_camera = view == CHART_CAMERA;
  panel->points_per_m = fmin(fmax(panel->size[0] - 2.2 * MARGIN, 1) / panel->span_m[panel->axes[0]],
                             (panel->size[1] - 1.6 * MARGIN) / panel->span_m[panel->axes[1]]);
  cairo_save(cairo);
  cairo_translate(cairo, left, top);
  cairo_rectangle(cairo, 0, 0, panel->size[0], panel->size[1]);
  cairo_clip(cairo);
  cairo_set_line_width(cairo, 0.7);
  if (!panel->through_camera) draw_grid(panel);
  if (panel->chart->state) draw_arrows(panel);
  cairo_set_line_width(cairo, 1);
  draw_paths(panel);
  if (panel->through_camera) draw_axes(panel);
  cairo_set_source_rgb(cairo, 0.92, 0.92, 0.92);
  label(cairo, MARGIN, 16, 0, titles[view]);
  cairo_restore(cairo);
}

bool path_chart_draw(const PathChart *chart, Image *image, Error *error) {
  const int width = chart->scene->size_px[0], height = chart->scene->size_px[1],
            across = chart->view == CHART_ALL ? 2 : 1;
  *image = (Image){width,
                   height,
                   {8, ALPHA_NONE},
                   4 * (size_t)width,
                   memory_zeroed((size_t)width * (size_t)height, 4, error)};
  if (!image->pixels) return false;
  cairo_surface_t *surface = cairo_image_surface_create_for_data(image->pixels, CAIRO_FORMAT_RGB24,
                                                                 width, height, 4 * width);
  Panel panel = {.cairo = cairo_create(surface),
                 .chart = chart,
                 .size = {720.0 * width / height / across, 720.0 / across}};
  panel.camera =
      camera_create(&chart->scene->camera, (int[]){(int)panel.size[0], (int)panel.size[1]}, 0);
  measure(&panel);
  cairo_set_source_rgb(panel.cairo, 0.06, 0.06, 0.07);
  cairo_paint(panel.cairo);
  cairo_scale(panel.cairo, height / 720.0, height / 720.0);
  cairo_set_font_size(panel.cairo, 10.5);
  for (int index = 0; index < across * across; index++)
    draw_panel(&panel, across == 1 ? chart->view : (ChartView)(CHART_XY + index),
               index % 2 ? panel.size[0] : 0, index > 1 ? panel.size[1] : 0);
  const cairo_status_t status = cairo_status(panel.cairo);
  cairo_destroy(panel.cairo);
  cairo_surface_destroy(surface);
  for (unsigned char *pixel = image->pixels; pixel < image->pixels + image->row_bytes * height;
       pixel += 4) {
    const unsigned char blue = pixel[0]; // cairo's order is the reverse of ours
    pixel[0] = pixel[2], pixel[2] = blue;
  }
  return status == CAIRO_STATUS_SUCCESS ||
         FAIL(error, "cannot draw the paths: %s", cairo_status_to_string(status));
}
