// A comparison's still pictures.
#pragma once
#include "compare/canvas.h"
#include "compare/record.h"

// A row for each clip, at a few evenly spaced times. The caller frees `sheet->image.pixels`.
bool contact_sheet_start(Canvas *sheet, const Lineup *lineup, Error *error);
void contact_sheet_add(Canvas *sheet, const Lineup *lineup, int item, const Image *const *panels);
void contact_sheet_show(Canvas *sheet, const Lineup *lineup, Report *report);

void exposures_show(const Record *record, Report *report);
void error_maps_show(const Record *record, Report *report);
