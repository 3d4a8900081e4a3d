/* Stereo matching: the sum of absolute differences over a window, for each
 * disparity. */
#include "harness.h"

enum { WINDOW = 5 };

KERNEL void match_costs(int h, int w, int disparities,
                        const unsigned char *left, const unsigned char *right,
                        unsigned short *cost) {
  for (int y = 0; y <= h - WINDOW; y++)
    for (int x = disparities; x <= w - WINDOW; x++)
      for (int d = 0; d < disparities; d++) {
        int sad = 0;
        for (int v = 0; v < WINDOW; v++)
          for (int u = 0; u < WINDOW; u++)
            sad +=
                abs(left[(y + v) * w + x + u] - right[(y + v) * w + x + u - d]);
        cost[(d * h + y) * w + x] = (unsigned short)sad;
      }
}

int main(int argc, char **argv) {
  int h = pick_size(argc, argv, 16, 211, 720),
      w = pick_size(argc, argv, 48, 317, 1280);
  int disparities = pick_size(argc, argv, 8, 37, 64);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  size_t pixels = (size_t)h * w;
  unsigned char *left = allocate(pixels, 1), *right = allocate(pixels, 1);
  unsigned short *cost = allocate(pixels * disparities, sizeof *cost);
  for (size_t i = 0; i < pixels; i++) {
    left[i] = (unsigned char)random_u32();
    right[i] = (unsigned char)random_u32();
  }

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    match_costs(h, w, disparities, left, right, cost);
  report_time(now() - start);

  report_hash(cost, pixels * disparities * sizeof *cost);
  free(left);
  free(right);
  free(cost);
  return 0;
}
