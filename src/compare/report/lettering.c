#include "compare/report/lettering.h"

PangoLayout *lettering_create(cairo_t *cairo, const char *text, double size, double width,
                              int most_lines) {
  PangoLayout *layout = pango_cairo_create_layout(cairo);
  // Coloured fringes and letters snapped to pixels suit a screen, not a video or a page.
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options(pango_layout_get_context(layout), options);
  pango_context_set_round_glyph_positions(pango_layout_get_context(layout), FALSE);
  cairo_font_options_destroy(options);

  PangoFontDescription *font = pango_font_description_from_string("sans-serif");
  pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
  pango_layout_set_font_description(layout, font);
  pango_font_description_free(font);
  pango_layout_set_width(layout, pango_units_from_double(MAX(width, 1)));
  pango_layout_set_height(layout, -most_lines);
  pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_auto_dir(layout, FALSE);
  pango_layout_set_text(layout, text, -1);
  return layout;
}

void lettering_size(PangoLayout *layout, double size[2]) {
  int width, height;
  pango_layout_get_size(layout, &width, &height);
  size[0] = pango_units_to_double(width), size[1] = pango_units_to_double(height);
}
