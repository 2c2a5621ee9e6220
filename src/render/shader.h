// Turns a layer's shading settings into the tables that the march reads.
#pragma once
#include "shade.h"

void shader_prepare(const Shade *shade, Quality quality, Shader *shader);
// Makes its red the temperature times its green. False if it takes no account of temperature.
bool shader_show_temperature(Shader *shader);
// The glow of coals and char, by the square metre.
const Shader *coal_shader(void);
