// Memory for pictures on a device.
#pragma once
#include "device.h"

// `count` planes, with room to read a little past each end. Their values last until they grow.
Planes planes_reserve(Device *device, Buffer *buffer, int width_px, int height_px, int count);
