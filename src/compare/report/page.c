#include "compare/report/page.h"

#include "compare/report/escape.h"
#include "compare/report/lettering.h"
#include "formats/format.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

enum { MOST_LINES = 12 };

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned count) {
  return stream && fwrite(bytes, 1, count, stream) == count ? CAIRO_STATUS_SUCCESS
                                                            : CAIRO_STATUS_WRITE_ERROR;
}

void page_open(Page *page, PageFormat format, double width, double height, FILE *stream) {
  *page = (Page){.stream = stream};
  cairo_surface_t *surface;
  if (format == PAGE_SVG) {
    page->shapes = open_memstream(&page->shape_text, &page->shape_bytes);
    page->words = open_memstream(&page->word_text, &page->word_bytes);
    surface = cairo_svg_surface_create_for_stream(write_bytes, page->words ? page->shapes : NULL,
                                                  width, height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
  } else {
    surface = cairo_pdf_surface_create_for_stream(write_bytes, stream, width, height);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, SOFTWARE_MARK);
  }
  page->cairo = cairo_create(surface);
  cairo_surface_destroy(surface);
  cairo_set_source_rgb(page->cairo, 1, 1, 1);
  cairo_paint(page->cairo);
}

static void write_svg_line(FILE *stream, double x, double y, double baseline, Writing writing,
                           const char *text) {
  static const char *const anchors[] = {"start", "middle", "end"};
  fprintf(stream,
          "<text transform=\"translate(%.2f %.2f)%s\" y=\"%.2f\" font-size=\"%g\" "
          "text-anchor=\"%s\">",
          x, y, writing.upright ? " rotate(-90)" : "", baseline, writing.size,
          anchors[(int)(2 * writing.anchor)]);
  write_text(stream, AS_HTML, text);
  fputs("</text>\n", stream);
}

void page_write(Page *page, double x, double y, Writing writing, const char *text) {
  cairo_t *cairo = page->cairo;
  PangoLayout *layout = lettering_create(cairo, text, writing.size, writing.width, MOST_LINES);
  double size[2];
  lettering_size(layout, size);
  cairo_save(cairo);
  cairo_set_source_rgb(cairo, 0.1, 0.1, 0.1);
  cairo_translate(cairo, x, y);
  if (writing.upright) cairo_rotate(cairo, -G_PI / 2);
  PangoLayoutIter *lines = pango_layout_get_iter(layout);
  do {
    PangoLayoutLine *line = pango_layout_iter_get_line_readonly(lines);
    const double baseline =
        pango_units_to_double(pango_layout_iter_get_baseline(lines)) - size[1] / 2;
    if (page->words) {
      g_autofree char *part = g_strndup(text + line->start_index, (gsize)line->length);
      write_svg_line(page->words, x, y, baseline, writing, part);
      continue;
    }
    PangoRectangle box;
    pango_layout_line_get_extents(line, NULL, &box);
    cairo_move_to(cairo, -writing.anchor * pango_units_to_double(box.width), baseline);
    pango_cairo_show_layout_line(cairo, line);
  } while (pango_layout_iter_next_line(lines));
  pango_layout_iter_free(lines);
  cairo_new_path(cairo);
  cairo_restore(cairo);
  g_object_unref(layout);
}

void writing_size(Writing writing, const char *text, double size[2]) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0);
  cairo_t *cairo = cairo_create(surface);
  PangoLayout *layout = lettering_create(cairo, text, writing.size, writing.width, MOST_LINES);
  lettering_size(layout, size);
  g_object_unref(layout);
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);
}

bool page_close(Page *page, Error *error) {
  cairo_surface_t *surface = cairo_get_target(page->cairo);
  cairo_surface_finish(surface);
  const cairo_status_t status =
      cairo_status(page->cairo) ? cairo_status(page->cairo) : cairo_surface_status(surface);
  cairo_destroy(page->cairo);
  if (page->shapes) fclose(page->shapes);
  if (page->words) fclose(page->words);
  const char *end = page->shape_text ? g_strrstr(page->shape_text, "</svg>") : NULL;
  if (end && page->word_text)
    fprintf(page->stream,
            "%.*s<g font-family=\"DejaVu Sans, sans-serif\" fill=\"#1a1a1a\">\n%s</g>\n</svg>\n",
            (int)(end - page->shape_text), page->shape_text, page->word_text);
  free(page->shape_text);
  free(page->word_text);
  return !status || FAIL(error, "cannot draw a chart: %s", cairo_status_to_string(status));
}
