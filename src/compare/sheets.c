#include "compare/sheets.h"

#include "base/memory.h"

enum { SHEET_COLUMNS = 6, THUMBNAIL_PX = 480 };

bool contact_sheet_start(Canvas *sheet, const Lineup *lineup, Error *error) {
  const int *size_px = lineup->size_px,
            columns = MIN(frame_range_count(lineup->frames), SHEET_COLUMNS);
  const double scale = fmin((double)THUMBNAIL_PX / MAX(size_px[0], size_px[1]), 1);
  return canvas_create(sheet, (int[]){columns, lineup->count},
                       (int[]){(int)ceil(scale * size_px[0]), (int)ceil(scale * size_px[1])}, 0,
                       error);
}

static int sheet_item(const Canvas *sheet, const Lineup *lineup, int column) {
  return column * (frame_range_count(lineup->frames) - 1) / MAX(sheet->grid[0] - 1, 1);
}

void contact_sheet_add(Canvas *sheet, const Lineup *lineup, int item, const Image *const *panels) {
  for (int cell = 0; cell < sheet->grid[0] * lineup->count; cell++) {
    Image view = canvas_cell(sheet, cell);
    if (sheet_item(sheet, lineup, cell % sheet->grid[0]) == item)
      image_fit(panels[cell / sheet->grid[0]], &view, lineup->pool);
  }
}

void contact_sheet_show(Canvas *sheet, const Lineup *lineup, Report *report) {
  const int columns = sheet->grid[0];
  const double size_px = fmax(label_size_px(sheet->cell_px), sheet->image.width_px / 100.0);
  canvas_rule(sheet);
  for (int clip = 0; clip < lineup->count; clip++) {
    Image row = canvas_cell(sheet, clip * columns);
    row.width_px = sheet->image.width_px;
    label_write(lineup_label(lineup, clip), size_px, &row, TOP_LEFT);
  }
  for (int column = 0; column < columns; column++) {
    Image cell = canvas_cell(sheet, (lineup->count - 1) * columns + column);
    char time[32];
    snprintf(time, sizeof time, "%.4g s",
             round(1000 * lineup_time_s(lineup, sheet_item(sheet, lineup, column))) / 1000);
    label_write(time, 0.85 * size_px, &cell, BOTTOM_RIGHT);
  }
  report_picture(report, "contact-sheet.png", &sheet->image, "Each clip at evenly spaced times.");
}

static void show_exposure(const Record *record, void (*develop)(const Activity *, Image *),
                          const char *name, const char *caption, Report *report) {
  const Lineup *lineup = record->lineup;
  int grid[2];
  lineup_grid(lineup, lineup_plain_layout(lineup), grid);
  Canvas canvas;
  if (!canvas_create(&canvas, grid, lineup->size_px, 0, report->error)) return;
  for (int clip = 0; clip < lineup->count; clip++) {
    Image cell = canvas_cell(&canvas, clip);
    develop(&record->clips[clip].activity, &cell);
    label_write(lineup_label(lineup, clip), label_size_px(lineup->size_px), &cell, TOP_LEFT);
  }
  canvas_rule(&canvas);
  report_picture(report, name, &canvas.image, caption);
  free(canvas.image.pixels);
}

void exposures_show(const Record *record, Report *report) {
  g_autofree char *caption =
      g_strdup_printf("A long exposure: each pixel at its brightest in the first %.3g s.",
                      record->exposed_items / lineup_items_per_s(record->lineup));
  show_exposure(record, activity_brightest, "long-exposure.png", caption, report);
  show_exposure(record, activity_mean, "mean-exposure.png",
                "Each pixel's mean light over the whole clip.", report);
}

// From black through violet and orange to pale yellow, always growing lighter.
static void paint_error(unsigned char *pixel, float share) {
  static const float stops[][3] = {
      {0, 0, 0}, {75, 20, 120}, {185, 55, 110}, {250, 140, 70}, {255, 250, 200}};
  const float place = fminf(share, 1) * (COUNT_OF(stops) - 1);
  const int stop = MIN((int)place, COUNT_OF(stops) - 2);
  for (int channel = 0; channel < 3; channel++)
    pixel[channel] =
        (unsigned char)(stops[stop][channel] +
                        (stops[stop + 1][channel] - stops[stop][channel]) * (place - (float)stop));
}

static void draw_key(Canvas *canvas, int footer_px, double size_px, double top) {
  Image footer = canvas->image;
  footer.pixels += (footer.height_px - footer_px) * footer.row_bytes;
  footer.height_px = footer_px;
  for (int y = 0; y < footer_px / 3; y++)
    for (int x = 0; x < footer.width_px; x++)
      paint_error(footer.pixels + y * footer.row_bytes + 4 * x, (float)x / (float)footer.width_px);
  g_autofree char *highest = g_strdup_printf("%g", top);
  label_write("FLIP 0", size_px, &footer, BOTTOM_LEFT);
  label_write(highest, size_px, &footer, BOTTOM_RIGHT);
}

// The key ends at a round number, so that faint errors still show.
static double key_top(const Likeness *likeness, bool worst) {
  float highest = 0.01f;
  for (int index = 0; index < likeness->job.count; index++)
    for (int y = 0; y < likeness->size_px[1]; y++)
      for (int x = 0; x < likeness->size_px[0]; x++)
        highest = MAX(highest, likeness_flip_at(likeness, index, worst, x, y));
  return fmin(round_step(highest), 1);
}

static void show_error_map(const Record *record, bool worst, Report *report) {
  const Lineup *lineup = record->lineup;
  const Likeness *likeness = &record->likeness;
  const double size_px = label_size_px(lineup->size_px), top = key_top(likeness, worst);
  const int footer_px = (int)(2.8 * size_px);
  int grid[2];
  lineup_grid(lineup, LAYOUT_WIPE, grid); // which also has a cell for all but the reference
  Canvas canvas;
  if (!canvas_create(&canvas, grid, lineup->size_px, footer_px, report->error)) return;
  for (int clip = 0; clip < lineup->count; clip++) {
    const int index = record->clips[clip].standing;
    if (index == NO_REFERENCE) continue;
    Image cell = canvas_cell(&canvas, index);
    for (int y = 0; y < cell.height_px; y++)
      for (int x = 0; x < cell.width_px; x++) {
        const float flip = likeness_flip_at(likeness, index, worst, x, y);
        if (flip > 0) paint_error(cell.pixels + y * cell.row_bytes + 4 * x, flip / (float)top);
      }
    g_autofree char *with_frame = g_strdup_printf("%s, frame %d", lineup_label(lineup, clip),
                                                  likeness->standings[index].worst_frame);
    label_write(worst ? with_frame : lineup_label(lineup, clip), size_px, &cell, TOP_LEFT);
  }
  canvas_rule(&canvas);
  draw_key(&canvas, footer_px, size_px, top);
  report_picture(report, worst ? "error-worst.png" : "error-mean.png", &canvas.image,
                 worst ? "FLIP's error map of each clip's worst frame."
                       : "FLIP's error map, averaged over the frames.");
  free(canvas.image.pixels);
}

void error_maps_show(const Record *record, Report *report) {
  show_error_map(record, true, report);
  if (record->likeness.frame_count > 1) show_error_map(record, false, report);
}
