/* Grey-scale erosion of an 8-bit image by a square of run-time radius. */
#include "harness.h"

KERNEL void erode(const uint8_t *src, uint8_t *dst, int width, int height,
                  int stride, int radius) {
  for (int y = radius; y < height - radius; y++) {
    for (int x = radius; x < width - radius; x++) {
      uint8_t darkest = 255;
      for (int dy = -radius; dy <= radius; dy++) {
        const uint8_t *row = src + (y + dy) * stride;
        for (int dx = -radius; dx <= radius; dx++)
          if (row[x + dx] < darkest)
            darkest = row[x + dx];
      }
      dst[y * stride + x] = darkest;
    }
  }
}

int main(int argc, char **argv) {
  int width = pick_size(argc, argv, 64, 1021, 3840),
      height = pick_size(argc, argv, 32, 769, 2160);
  int radius = pick_size(argc, argv, 1, 2, 3), stride = width + 16;
  int reps = pick_size(argc, argv, 4000, 1, 1);
  size_t bytes = (size_t)stride * height;
  uint8_t *src = allocate(bytes, 1), *dst = allocate(bytes, 1);
  for (size_t i = 0; i < bytes; i++)
    src[i] = (uint8_t)random_u32();

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    erode(src, dst, width, height, stride, radius);
  report_time(now() - start);

  report_hash(dst, bytes);
  free(src);
  free(dst);
  return 0;
}
