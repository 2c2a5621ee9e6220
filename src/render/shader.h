// Turns a layer's shading settings into the tables that the march reads.
#pragma once
#include "shade.h"

void shader_prepare(const Shade *shade, Quality quality, Shader *shader);
