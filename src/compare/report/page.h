// A vector drawing, in points, on its way to an SVG or a PDF. Its words stay text in both.
#pragma once
#include "base/error.h"

#include <cairo.h>
#include <stdio.h>

typedef enum { PAGE_SVG, PAGE_PDF } PageFormat;

typedef struct {
  cairo_t *cairo;
  FILE *stream;
  // Cairo turns an SVG's letters into outlines, so it draws only the shapes and we add the words.
  FILE *shapes, *words;
  char *shape_text, *word_text;
  size_t shape_bytes, word_bytes;
} Page;

typedef struct {
  double size, width; // it wraps at the second
  double anchor;      // the share of it that lies before x: 0, 0.5 or 1
  bool upright;       // reads from the bottom up
} Writing;

void page_open(Page *page, PageFormat format, double width, double height, FILE *stream);
// `y` is the middle of the text.
void page_write(Page *page, double x, double y, Writing writing, const char *text);
bool page_close(Page *page, Error *error);

void writing_size(Writing writing, const char *text, double size[2]);
