/* A quantized product: int8 by int8 into int32 with a zero point, requantized
 * per column to int8. */
#include "harness.h"

KERNEL void quantized_matmul(int m, int n, int k, const int8_t *a,
                             int32_t a_zero, const int8_t *b,
                             const int32_t *multiplier, int shift, int8_t *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      int32_t acc = 0;
      for (int p = 0; p < k; p++)
        acc += (a[i * k + p] - a_zero) * b[p * n + j];
      int64_t v =
          ((int64_t)acc * multiplier[j] + ((int64_t)1 << (shift - 1))) >> shift;
      c[i * n + j] = v < -128 ? -128 : v > 127 ? 127 : v;
    }
}

static int8_t *random_bytes(size_t count) {
  int8_t *q = allocate(count, sizeof *q);
  for (size_t i = 0; i < count; i++)
    q[i] = (int)(random_u32() % 255) - 127;
  return q;
}

int main(int argc, char **argv) {
  int m = pick_size(argc, argv, 16, 397, 768);
  int n = pick_size(argc, argv, 32, 521, 1600);
  int k = pick_size(argc, argv, 48, 503, 1280);
  int reps = pick_size(argc, argv, 4000, 1, 1);
  int8_t *a = random_bytes((size_t)m * k), *b = random_bytes((size_t)k * n);
  int8_t *c = allocate((size_t)m * n, sizeof *c);
  int32_t *multiplier = allocate(n, sizeof *multiplier);
  for (int j = 0; j < n; j++)
    multiplier[j] = 2048 + random_u32() % 2048;

  double start = now();
  for (int r = 0; r < reps; r++)
    quantized_matmul(m, n, k, a, -3, b, multiplier, 24, c);
  report_time(now() - start);

  report_hash(c, (size_t)m * n);
  free(a);
  free(b);
  free(c);
  free(multiplier);
  return 0;
}
