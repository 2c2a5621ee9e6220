// Sprite textures, built in or from the user's picture, with their smaller levels.
#pragma once
#include "device.h"

// Its texels live in `memory`. Failures go to the device's error.
Texture texture_create(const Style *style, Device *device, Buffer *memory);
