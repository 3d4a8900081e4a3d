// RUN: %agree %s | FileCheck %s
// CHECK-DAG: forced: read_before: new code
// CHECK-DAG: forced: written_after: new code

/* A scalar may not live in the cell that it ends up in if an inner loop touches
   that cell, even ahead of the scalar's first use or behind its last. */
#include "harness.h"

KERNEL void read_before(size_t n, size_t m, uint32_t scale,
                        int64_t b[][n + m]) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < i; j++) {
      b[i][j] = (uint32_t)((uint32_t)b[i][j] * scale);
      for (size_t k = 0; k < m; k++)
        b[i][j] = (uint32_t)b[i][j] + ((uint32_t)b[j][k] ^ scale);
      b[j][i] = (uint32_t)b[i][j];
    }
}

KERNEL void written_after(long n, long m, float *restrict a, float *restrict b,
                          const float *restrict x) {
  for (long i = 0; i < n; i++) {
    float sum = x[i];
    for (long k = 0; k < m; k++)
      sum += x[i * m + k];
    a[i] = sum;
    for (long k = 0; k < m; k++) {
      b[i * m + k] = sum * x[k];
      a[k] = x[k] + 1;
    }
  }
}

int main(void) {
  enum { N = 40, M = 50 };
  int64_t (*b)[N + M] = allocate(N + M, sizeof *b);
  for (int i = 0; i < (N + M) * (N + M); i++)
    b[i / (N + M)][i % (N + M)] = random_u32();
  read_before(N, M, 3, b);
  report_hash(b, (N + M) * sizeof *b);
  free(b);

  float *a = random_floats(M), *y = random_floats((size_t)N * M),
        *x = random_floats((size_t)N * M);
  written_after(N, M, a, y, x);
  report_hash(y, sizeof *y * N * M);
  free(a);
  free(y);
  free(x);
}
