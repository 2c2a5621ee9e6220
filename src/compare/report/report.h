// A folder of tables, charts, pictures and videos, with one page that holds them all.
//
// The first failure is kept in `error` and makes later calls do nothing, so callers check once.
#pragma once
#include "compare/report/chart.h"
#include "compare/report/folder.h"
#include "model/image.h"

typedef struct {
  Folder folder;
  Draft html, markdown, json;
  const char *prefix; // of the files' names, where one report holds several comparisons
  Error *error;
} Report;

typedef struct {
  const char *folder;
  const char *command; // which reproduces it
  bool force;
} ReportPlace;

// Close it even if this fails.
bool report_open(Report *report, const ReportPlace *place, const char *title, Error *error);
// Publishes the folder, or if there was a failure leaves it as it was.
bool report_close(Report *report);

void report_heading(Report *report, const char *text);
void report_text(Report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));
// These three clear what they are given. Data is for programs only.
void report_table(Report *report, Table *table);
void report_data(Report *report, Table *table);
void report_chart(Report *report, Chart *chart);
void report_picture(Report *report, const char *name, const Image *image, const char *caption);
// Shows a video that was written through report_draft().
void report_video(Report *report, const char *name, const char *caption);

// Both put the prefix before the name.
bool report_check(Report *report, const char *name);
bool report_draft(Report *report, const char *name, Draft *draft);

// For other pages: the start of one, and the address of a file that it holds or, if large, links.
void report_write_head(FILE *stream, const char *title);
void report_write_address(Report *report, FILE *stream, const char *name, const char *media_type);
