// Stopping one job without ending the process. Apart from error.h, which CUDA code includes.
#pragma once
#include <stdatomic.h>

// From now on this thread, and the pools that it creates, also stop while `*flag` is set. NULL ends
// that.
void interrupt_watch(const atomic_bool *flag);
const atomic_bool *interrupt_watched(void);
