#include "render/texture.h"

#include "base/memory.h"
#include "noise.h"

#include <stdlib.h>

enum { BUILT_IN_SIDE = 128, FILE_SIDE = 256, SMOKE_FRAMES = 6 };

// Hou's Alpha1: dark is opaque, with a tenth of grain. The grain stops where the picture is white,
// or the quad's edge would show.
static float darkness_alpha(float brightness, uint32_t key) {
  const float darkness = 1 - brightness;
  return clamp(darkness + 0.1f * random_signed(random_mix(key), 0) * minimum(4 * darkness, 1), 0,
               1);
}

// `u` and `v` run from -1 to 1, and v = -1 is the top.
static void built_in_texel(int name, float u, float v, float spent, uint32_t key, float rgba[4]) {
  const Fractal fractal = {0.8f, 2.1f, 4};
  const float radius = sqrtf(u * u + v * v), inside = maximum(1 - radius * radius, 0);
  float alpha = smoothstep((1 - radius) * 32), shade = 1;
  if (name == TEXTURE_RING) alpha = smoothstep(1 - fabsf(radius - 0.7f) / 0.28f);
  if (name == TEXTURE_STAR)
    alpha = minimum(
        inside * inside * (expf(-40 * fabsf(u * v)) * 0.7f + expf(-14 * radius * radius)), 1);
  if (name == TEXTURE_FLAME) { // a streaked tongue that narrows upward
    const float wisp = fractal_noise(&fractal, 1, vector(4 * u, 1.3f * v, 0.5f)).value;
    const float across = (u + 0.3f * wisp * (1 - v)) / (0.42f + 0.3f * v);
    alpha = clamp(smoothstep(1 - across * across) * inside * (0.75f + 1.6f * wisp), 0, 1);
  }
  if (name == TEXTURE_SMOKE) { // a billow, lit from above, that comes apart as it ages
    const Noise billow = fractal_noise(&fractal, 2, vector(2.2f * u, 2.2f * v, 1.2f * spent));
    alpha = darkness_alpha(1 - smoothstep(inside * (0.7f + (2.6f + spent) * billow.value)), key);
    shade = clamp(0.8f - 0.7f * v + 0.5f * billow.gradient.y, 0.1f, 2.0f);
  }
  rgba[0] = rgba[1] = rgba[2] = shade * alpha;
  rgba[3] = alpha;
}

// The mean of the picture's pixels under one texel. The picture's longer side spans the sprite.
static void file_texel(const Style *style, const float linear[256], int column, int row,
                       float rgba[4]) {
  const int *size = style->image_size_px, longer = size[0] > size[1] ? size[0] : size[1];
  const int samples = longer / FILE_SIDE + 1;
  for (int sample = 0; sample < samples * samples; sample++) {
    const int across = sample % samples, down = sample / samples;
    const double x =
        ((column + (across + 0.5) / samples) / FILE_SIDE - 0.5) * longer + size[0] / 2.0;
    const double y = ((row + (down + 0.5) / samples) / FILE_SIDE - 0.5) * longer + size[1] / 2.0;
    if (x < 0 || y < 0 || x >= size[0] || y >= size[1]) continue;
    const unsigned char *pixel = style->image + 4 * ((size_t)y * size[0] + (size_t)x);
    const bool dark = style->alpha == SPRITE_ALPHA_DARKNESS;
    float alpha = (float)pixel[3] / 255 / (float)(samples * samples);
    if (dark)
      alpha *= darkness_alpha((float)(pixel[0] + pixel[1] + pixel[2]) / 765,
                              (uint32_t)(row * FILE_SIDE + column));
    for (int channel = 0; channel < 3; channel++)
      rgba[channel] += alpha * (dark ? 1 : linear[pixel[channel]]);
    rgba[3] += alpha;
  }
}

static float *texel_at(const Texture *texture, float *frame, int level, int column, int row) {
  return frame + texture->level_starts[level] +
         4 * ((size_t)(row + 1) * ((texture->side >> level) + 2) + column + 1);
}

static void fill_frame(const Style *style, const Texture *texture, float spent, float *frame) {
  float linear[256];
  for (int code = 0; code < 256; code++) linear[code] = (float)srgb_decode(code / 255.0);
  const int side = texture->side;
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++) {
      float *texel = texel_at(texture, frame, 0, column, row);
      if (style->image)
        file_texel(style, linear, column, row, texel);
      else
        built_in_texel(style->texture, (float)(2 * column + 1) / (float)side - 1,
                       (float)(2 * row + 1) / (float)side - 1, spent,
                       (uint32_t)(row * side + column), texel);
      for (int level = 1; level < texture->level_count; level++)
        for (int channel = 0; channel < 4; channel++)
          texel_at(texture, frame, level, column >> level, row >> level)[channel] +=
              texel[channel] / (float)(1 << 2 * level);
    }
}

Texture texture_create(const Style *style, Device *device, Buffer *memory) {
  if (!style->image && style->texture == TEXTURE_SOFT) return (Texture){0};
  Texture texture = {.side = style->image ? FILE_SIDE : BUILT_IN_SIDE,
                     .frame_count =
                         !style->image && style->texture == TEXTURE_SMOKE ? SMOKE_FRAMES : 1};
  for (int side = texture.side; side >= 4; side /= 2) {
    texture.level_starts[texture.level_count++] = texture.frame_floats;
    texture.frame_floats += 4 * (side + 2) * (side + 2);
  }
  const size_t bytes = sizeof(float) * (size_t)texture.frame_floats * (size_t)texture.frame_count;
  float *texels = memory_zeroed(bytes, 1, &device->error);
  for (int frame = 0; texels && frame < texture.frame_count; frame++)
    fill_frame(style, &texture, (float)frame / (SMOKE_FRAMES - 1),
               texels + (size_t)frame * texture.frame_floats);
  texture.texels = device_reserve(device, memory, bytes);
  device_copy(device, memory->data, texels, bytes);
  free(texels);
  return texture;
}
