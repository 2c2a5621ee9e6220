#include "compare/montage.h"

enum { DIFFERENCE_GAIN = 4 };
static const double WIPE_PERIOD_S = 5;

bool montage_open(Montage *montage, const Lineup *lineup, Layout layout, bool first,
                  Report *report) {
  *montage = (Montage){lineup, layout, .base = MAX(lineup->request->reference, 0)};
  const double size_px = label_size_px(lineup->size_px);
  for (int clip = 0; clip < lineup->count; clip++) {
    g_autofree char *difference =
        g_strdup_printf("|%s − %s| × %d", lineup_label(lineup, clip),
                        lineup_label(lineup, montage->base), DIFFERENCE_GAIN);
    montage->labels[clip] = label_create(lineup_label(lineup, clip), size_px,
                                         lineup->size_px[0] / (layout == LAYOUT_WIPE ? 2 : 1));
    montage->difference_labels[clip] = label_create(difference, size_px, lineup->size_px[0]);
  }
  g_auto(GStrv) names = g_strsplit(LAYOUT_NAMES, "|", -1);
  g_autofree char *name = g_strconcat(first ? "comparison" : names[layout], ".mp4", NULL);
  int grid[2];
  lineup_grid(lineup, layout, grid);
  const Image *image = &montage->canvas.image;
  return canvas_create(&montage->canvas, grid, lineup->size_px, 0, report->error) &&
         movie_open(&montage->movie, report, name, (int[]){image->width_px, image->height_px},
                    lineup_items_per_s(lineup));
}

static void draw_wipe(Image *cell, const Image *left, const Image *right, double time_s) {
  // It stays near the middle, where the fire is.
  const int half = 1 + cell->height_px / 720,
            edge = (int)(cell->width_px / 2.0 + 0.3 * MIN(cell->width_px, cell->height_px) *
                                                    sin(2 * M_PI * time_s / WIPE_PERIOD_S)),
            from = MAX(edge - half, 0), to = MIN(edge + half, cell->width_px);
  for (int y = 0; y < cell->height_px; y++) {
    unsigned char *row = cell->pixels + y * cell->row_bytes;
    memcpy(row, left->pixels + y * left->row_bytes, 4 * (size_t)from);
    memset(row + 4 * from, 255, 4 * (size_t)(to - from));
    memcpy(row + 4 * to, right->pixels + y * right->row_bytes + 4 * to,
           4 * (size_t)(cell->width_px - to));
  }
}

static void subtract_row(unsigned char *restrict to, const unsigned char *a, const unsigned char *b,
                         int width_px) {
  for (int at = 0; at < 4 * width_px; at++) {
    const unsigned char gap = MAX(a[at], b[at]) - MIN(a[at], b[at]);
    to[at] = gap > 255 / DIFFERENCE_GAIN ? 255 : gap * DIFFERENCE_GAIN;
  }
  for (int x = 0; x < width_px; x++) ((uint32_t *)to)[x] |= 0xff000000;
}

static void draw_clip(Montage *montage, int clip, const Image *const *panels, double time_s) {
  const Image *own = panels[clip], *base = panels[montage->base];
  const Canvas *canvas = &montage->canvas;
  if (montage->layout == LAYOUT_WIPE) {
    if (clip == montage->base) return;
    Image cell = canvas_cell(canvas, clip - (clip > montage->base));
    draw_wipe(&cell, base, own, time_s);
    label_draw(montage->labels[montage->base], &cell, TOP_LEFT);
    label_draw(montage->labels[clip], &cell, TOP_RIGHT);
    return;
  }
  const bool differences = montage->layout == LAYOUT_DIFFERENCE;
  const int across = canvas->grid[0], place = clip + (differences ? clip / across * across : 0);
  Image cell = canvas_cell(canvas, place);
  image_fit(own, &cell, montage->lineup->pool);
  label_draw(montage->labels[clip], &cell, TOP_LEFT);
  if (!differences || clip == montage->base) return;
  cell = canvas_cell(canvas, canvas->grid[1] == 1 ? 2 : place + across);
  for (int y = 0; y < cell.height_px; y++)
    subtract_row(cell.pixels + y * cell.row_bytes, own->pixels + y * own->row_bytes,
                 base->pixels + y * base->row_bytes, cell.width_px);
  label_draw(montage->difference_labels[clip], &cell, TOP_LEFT);
}

bool montage_add(Montage *montage, int item, const Image *const *panels, Error *error) {
  for (int clip = 0; clip < montage->lineup->count; clip++)
    draw_clip(montage, clip, panels, item / lineup_items_per_s(montage->lineup));
  canvas_rule(&montage->canvas);
  return movie_add(&montage->movie, &montage->canvas.image, error);
}

void montage_close(Montage *montage, Report *report) {
  static const char *const captions[] = {"Side by side.", "Side by side.", "Wiped across.",
                                         "With the differences of their sRGB codes, amplified."};
  if (!montage->lineup) return;
  movie_close(&montage->movie, report->error);
  report_video(report, montage->movie.name, captions[montage->layout]);
  for (int clip = 0; clip < montage->lineup->count; clip++) {
    cairo_surface_destroy(montage->labels[clip]);
    cairo_surface_destroy(montage->difference_labels[clip]);
  }
  free(montage->canvas.image.pixels);
}
