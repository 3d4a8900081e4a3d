/* A bilateral filter on a grey image, with both weights in tables and the
 * border replicated. */
#include "harness.h"
#include <math.h>

static inline int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

KERNEL void bilateral(const uint8_t *src, uint8_t *dst, int width, int height,
                      int radius, const float *space_weight,
                      const float *range_weight) {
  int side = 2 * radius + 1;
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      int centre = src[y * width + x];
      float sum = 0.0f, norm = 0.0f;
      for (int dy = -radius; dy <= radius; dy++) {
        int yy = clamp(y + dy, 0, height - 1);
        for (int dx = -radius; dx <= radius; dx++) {
          int xx = clamp(x + dx, 0, width - 1);
          int value = src[yy * width + xx];
          float w = space_weight[(dy + radius) * side + dx + radius] *
                    range_weight[abs(value - centre)];
          sum += w * value;
          norm += w;
        }
      }
      dst[y * width + x] = (uint8_t)(sum / norm + 0.5f);
    }
  }
}

int main(int argc, char **argv) {
  int width = pick_size(argc, argv, 32, 641, 1920);
  int height = pick_size(argc, argv, 24, 479, 1080);
  int radius = pick_size(argc, argv, 2, 3, 5), side = 2 * radius + 1;
  int reps = pick_size(argc, argv, 1000, 1, 1);
  size_t pixels = (size_t)width * height;
  uint8_t *src = allocate(pixels, 1), *dst = allocate(pixels, 1);
  float *space = allocate((size_t)side * side, sizeof *space), range[256];
  for (size_t i = 0; i < pixels; i++)
    src[i] = 64 + (random_u32() >> 25);
  for (int i = 0; i < 256; i++)
    range[i] = expf(-i * i / (2 * 40.0f * 40.0f));
  for (int i = 0; i < side * side; i++) {
    int dy = i / side - radius, dx = i % side - radius;
    space[i] = expf(-2.0f * (dx * dx + dy * dy) / (radius * radius));
  }

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    bilateral(src, dst, width, height, radius, space, range);
  report_time(now() - start);

  report_hash(dst, pixels);
  free(src);
  free(dst);
  free(space);
  return 0;
}
