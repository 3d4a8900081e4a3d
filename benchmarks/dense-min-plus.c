/* One squaring of a distance matrix: the cheapest way from i to j with one
 * stop. */
#include "harness.h"
#include <math.h>

KERNEL void shortcut(float *r, const float *d, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      float best = INFINITY;
      for (int k = 0; k < n; ++k) {
        float via = d[n * i + k] + d[n * k + j];
        if (via < best)
          best = via;
      }
      r[n * i + j] = best;
    }
  }
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 32, 353, 900);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  float *d = random_floats((size_t)n * n),
        *r = allocate((size_t)n * n, sizeof *r);
  for (int i = 0; i < n * n; i++)
    d[i] += 0.5f;

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    shortcut(r, d, n);
  report_time(now() - start);

  report_hash(r, (size_t)n * n * sizeof *r);
  free(d);
  free(r);
  return 0;
}
