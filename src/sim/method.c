#include "sim/method.h"

extern const Method FLAME_FLOW, IMPORT;

const Method *const METHODS[] = {&FLAME_FLOW, &IMPORT, NULL};
