// Clocks.
#pragma once
#include <stdint.h>

double wall_seconds(void);
double process_cpu_seconds(void);
int64_t thread_cpu_nanoseconds(void);
