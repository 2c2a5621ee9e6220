#pragma once
#include "device.h"

// A parallel radix sort, lowest digit first.
void cpu_sort(Pool *pool, Sort *sort, Error *error);
