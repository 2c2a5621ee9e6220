// Its settings start with SourceSettings, and its state is a ParcelState.
#pragma once
#include "sim/parcels.h"

extern const Method FLAME_FLOW;
