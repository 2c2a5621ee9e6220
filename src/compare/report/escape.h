// Writes users' text so that it stays text.
#pragma once
#include <stdio.h>

typedef enum { AS_HTML, AS_MARKDOWN, AS_LATEX, AS_CSV, AS_JSON } Notation;

// CSV and JSON get their quotes. AS_HTML serves for SVG too.
void write_text(FILE *stream, Notation notation, const char *text);

// One line of valid UTF-8, whatever came in. Release it with g_free().
char *printable_text(const char *text);
