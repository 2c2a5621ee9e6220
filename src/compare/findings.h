// A comparison's tables and charts.
#pragma once
#include "compare/record.h"

void findings_show_inputs(const Lineup *lineup, Report *report);
void findings_show(const Record *record, const CompareResult *result, Report *report);
