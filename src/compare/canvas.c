// Cairo takes our red for its blue. Scaling and grey lettering treat the two alike.
#include "compare/canvas.h"

#include "compare/report/lettering.h"

static void fill(Image *image, int left, int top, int width, int height, uint32_t pixel) {
  for (int y = top; y < top + height; y++)
    for (int x = left; x < left + width; x++)
      ((uint32_t *)(image->pixels + y * image->row_bytes))[x] = pixel;
}

bool image_create(Image *image, const int size_px[2], Error *error) {
  if (!image_allocate(image, "the comparison", size_px[0], size_px[1], PANEL_PIXELS, error))
    return false;
  fill(image, 0, 0, size_px[0], size_px[1], 0xff000000);
  return true;
}

static cairo_surface_t *surface_of(const Image *image, int top, int height) {
  return cairo_image_surface_create_for_data(image->pixels + top * image->row_bytes,
                                             CAIRO_FORMAT_ARGB32, image->width_px, height,
                                             (int)image->row_bytes);
}

static cairo_t *draw_on(cairo_surface_t *surface) {
  cairo_t *cairo = cairo_create(surface);
  cairo_surface_destroy(surface);
  return cairo;
}

typedef struct {
  const Image *from;
  Image to; // just the part that is covered
} Fit;

static void fit_rows(const void *context, int begin, int end) {
  const Image *from = ((const Fit *)context)->from, *to = &((const Fit *)context)->to;
  if (from->width_px == to->width_px && from->height_px == to->height_px) {
    for (int y = begin; y < end; y++)
      memcpy(to->pixels + y * to->row_bytes, from->pixels + y * from->row_bytes,
             4 * (size_t)to->width_px);
    return;
  }
  cairo_t *cairo = draw_on(surface_of(to, begin, end - begin));
  cairo_surface_t *source = surface_of(from, 0, from->height_px);
  cairo_translate(cairo, 0, -begin);
  cairo_scale(cairo, (double)to->width_px / from->width_px,
              (double)to->height_px / from->height_px);
  cairo_set_source_surface(cairo, source, 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  cairo_set_operator(cairo, CAIRO_OPERATOR_SOURCE);
  cairo_paint(cairo);
  cairo_destroy(cairo);
  cairo_surface_destroy(source);
}

void image_fit(const Image *from, Image *to, Pool *pool) {
  const double scale =
      fmin((double)to->width_px / from->width_px, (double)to->height_px / from->height_px);
  Fit fit = {from, *to};
  fit.to.width_px = (int)fmax(round(scale * from->width_px), 1);
  fit.to.height_px = (int)fmax(round(scale * from->height_px), 1);
  fit.to.pixels += (to->height_px - fit.to.height_px) / 2 * to->row_bytes +
                   4 * (size_t)((to->width_px - fit.to.width_px) / 2);
  pool_loop(pool, fit.to.height_px, 128, fit_rows, &fit);
}

bool canvas_create(Canvas *canvas, const int grid[2], const int cell_px[2], int footer_px,
                   Error *error) {
  *canvas = (Canvas){.grid = {grid[0], grid[1]}, .cell_px = {cell_px[0], cell_px[1]}};
  return image_create(&canvas->image,
                      (int[]){grid[0] * cell_px[0], grid[1] * cell_px[1] + footer_px}, error);
}

Image canvas_cell(const Canvas *canvas, int cell) {
  Image view = canvas->image;
  view.width_px = canvas->cell_px[0];
  view.height_px = canvas->cell_px[1];
  view.pixels += (size_t)(cell / canvas->grid[0] * view.height_px) * view.row_bytes +
                 4 * (size_t)(cell % canvas->grid[0] * view.width_px);
  return view;
}

void canvas_rule(Canvas *canvas) {
  const int *cell_px = canvas->cell_px, thickness = 1 + MIN(cell_px[0], cell_px[1]) / 600;
  for (int column = 1; column < canvas->grid[0]; column++)
    fill(&canvas->image, column * cell_px[0], 0, thickness, canvas->grid[1] * cell_px[1],
         0xff484848);
  for (int row = 1; row < canvas->grid[1]; row++)
    fill(&canvas->image, 0, row * cell_px[1], canvas->image.width_px, thickness, 0xff484848);
}

double label_size_px(const int cell_px[2]) {
  return fmax(round(sqrt((double)cell_px[0] * cell_px[1]) / 30), 10);
}

static PangoLayout *lay_out(const char *text, double size_px, double width_px) {
  cairo_t *cairo = draw_on(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 0, 0));
  PangoLayout *layout = lettering_create(cairo, text, size_px, width_px, 3);
  cairo_destroy(cairo);
  return layout;
}

cairo_surface_t *label_create(const char *text, double size_px, int width_px) {
  const double margin[2] = {round(0.55 * size_px), round(0.3 * size_px)};
  PangoLayout *layout = lay_out(text, size_px, width_px - 2 * margin[0]);
  double size[2];
  lettering_size(layout, size);
  cairo_surface_t *label = cairo_image_surface_create(
      CAIRO_FORMAT_ARGB32, (int)ceil(size[0] + 2 * margin[0]), (int)ceil(size[1] + 2 * margin[1]));
  cairo_t *cairo = cairo_create(label);
  cairo_set_source_rgba(cairo, 0, 0, 0, 0.6);
  cairo_paint(cairo);
  cairo_set_source_rgb(cairo, 0.95, 0.95, 0.95);
  cairo_move_to(cairo, margin[0], margin[1]);
  pango_cairo_show_layout(cairo, layout);
  cairo_destroy(cairo);
  g_object_unref(layout);
  return label;
}

bool label_is_legible(const char *text) {
  PangoLayout *layout = lay_out(text, 10, 1e5);
  const int missing = pango_layout_get_unknown_glyphs_count(layout);
  g_object_unref(layout);
  return !missing;
}

void label_draw(cairo_surface_t *label, Image *image, Corner corner) {
  cairo_t *cairo = draw_on(surface_of(image, 0, image->height_px));
  cairo_set_source_surface(
      cairo, label, corner % 2 ? image->width_px - cairo_image_surface_get_width(label) : 0,
      corner >= BOTTOM_LEFT ? image->height_px - cairo_image_surface_get_height(label) : 0);
  cairo_paint(cairo);
  cairo_destroy(cairo);
}

void label_write(const char *text, double size_px, Image *image, Corner corner) {
  cairo_surface_t *label = label_create(text, size_px, image->width_px);
  label_draw(label, image, corner);
  cairo_surface_destroy(label);
}
