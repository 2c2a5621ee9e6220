// Lays pictures out in cells, with labels.
#pragma once
#include "base/pool.h"
#include "formats/pixels.h"

#include <cairo.h>

#define PANEL_PIXELS ((PixelFormat){.depth_bits = 8, .alpha = ALPHA_NONE})

// Black. The caller frees its pixels.
bool image_create(Image *image, const int size_px[2], Error *error);
// Scales `from` to the middle of `to`, keeping its shape, and leaves the rest of `to` alone.
void image_fit(const Image *from, Image *to, Pool *pool);

typedef struct {
  Image image;
  int grid[2], cell_px[2];
} Canvas;

// `footer_px` is more room at the bottom. The caller frees `image.pixels`.
bool canvas_create(Canvas *canvas, const int grid[2], const int cell_px[2], int footer_px,
                   Error *error);
// A view of the canvas's own pixels. Cells are numbered along the rows.
Image canvas_cell(const Canvas *canvas, int cell);
// Draws the lines between the cells.
void canvas_rule(Canvas *canvas);

// White on a dark ground, wrapped to `width_px`. Release it with cairo_surface_destroy().
cairo_surface_t *label_create(const char *text, double size_px, int width_px);
// A size of letters that suits a cell.
double label_size_px(const int cell_px[2]);
// Whether the installed fonts have all its letters.
bool label_is_legible(const char *text);

typedef enum { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT } Corner;
void label_draw(cairo_surface_t *label, Image *image, Corner corner);
// For a label that is used once.
void label_write(const char *text, double size_px, Image *image, Corner corner);
