/* A batch of small matrix products, each matrix a fixed stride after the last.
 */
#include "harness.h"

KERNEL void batched_product(size_t count, size_t m, size_t n, size_t k,
                            const float *a, const float *b, float *c) {
  for (size_t item = 0; item < count; item++) {
    const float *left = a + item * m * k;
    const float *right = b + item * k * n;
    float *out = c + item * m * n;
    for (size_t i = 0; i < m; i++)
      for (size_t j = 0; j < n; j++) {
        out[i * n + j] = 0.0f;
        for (size_t p = 0; p < k; p++)
          out[i * n + j] += left[i * k + p] * right[p * n + j];
      }
  }
}

int main(int argc, char **argv) {
  size_t count = pick_size(argc, argv, 4, 101, 1200);
  size_t m = pick_size(argc, argv, 16, 67, 80),
         n = pick_size(argc, argv, 16, 53, 96),
         k = pick_size(argc, argv, 16, 71, 64);
  int reps = pick_size(argc, argv, 5000, 1, 1);
  float *a = random_floats(count * m * k), *b = random_floats(count * k * n);
  float *c = allocate(count * m * n, sizeof *c);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    batched_product(count, m, n, k, a, b, c);
  report_time(now() - start);

  report_hash(c, count * m * n * sizeof *c);
  free(a);
  free(b);
  free(c);
  return 0;
}
