/* A separable binomial blur of an 8-bit image with a row stride and clamped
 * edges. */
#include "harness.h"

static inline int clamp(int v, int lo, int hi) {
  return v < lo ? lo : v > hi ? hi : v;
}

/* taps has 2 * radius + 1 entries that add up to 64. */
KERNEL void blur(const uint8_t *src, uint8_t *dst, uint16_t *tmp, int width,
                 int height, int stride, const uint8_t *taps, int radius) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int sum = 0;
      for (int k = -radius; k <= radius; k++)
        sum += taps[k + radius] * src[y * stride + clamp(x + k, 0, width - 1)];
      tmp[y * width + x] = sum;
    }
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int sum = 0;
      for (int k = -radius; k <= radius; k++)
        sum += taps[k + radius] * tmp[clamp(y + k, 0, height - 1) * width + x];
      dst[y * stride + x] = (sum + 2048) >> 12;
    }
}

int main(int argc, char **argv) {
  static const uint8_t taps[] = {1, 6, 15, 20, 15, 6, 1};
  int width = pick_size(argc, argv, 48, 641, 6000),
      height = pick_size(argc, argv, 32, 479, 4000);
  int reps = pick_size(argc, argv, 3000, 15, 2);
  int stride = (width + 63) / 64 * 64;
  size_t bytes = (size_t)stride * height;
  uint8_t *src = allocate(bytes, 1), *dst = allocate(bytes, 1);
  uint16_t *tmp = allocate((size_t)width * height, sizeof *tmp);
  for (size_t i = 0; i < bytes; i++)
    src[i] = random_u32() >> 24;

  double start = now();
  for (int r = 0; r < reps; r++)
    blur(src, dst, tmp, width, height, stride, taps, 3);
  report_time(now() - start);

  report_hash(tmp, (size_t)width * height * sizeof *tmp);
  report_hash(dst, bytes);
  free(src);
  free(dst);
  free(tmp);
  return 0;
}
