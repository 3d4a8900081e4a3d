// RUN: %agree %s

/* When any one loop runs zero times, operands used only inside it may be null:
   nothing may be loaded, packed or stored back early, while the statements
   outside it still run. */
#include "harness.h"
#include <limits.h>

KERNEL void scaled_product(int n, int m, int p, double *c, const double *a,
                           const double *b, const double *alpha) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      c[i * m + j] *= 0.5;
      for (long k = 0; k < p; k++)
        c[i * m + j] += *alpha * a[i * p + k] * b[k * m + j];
    }
}

struct image {
  long stride;
  double *pixels;
};

KERNEL void brighten(int n, int m, const struct image *image) {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      image->pixels[i * image->stride + j] += 1;
}

int main(void) {
  enum { N = 67 };
  static double a[N * N], b[N * N], c[N * N];
  static const int sizes[] = {N, 1, 0, -1, INT_MIN};
  double alpha = 0.75;
  struct image image = {N, c};
  for (int i = 0; i < N * N; i++)
    a[i] = random_unit(), b[i] = random_unit(), c[i] = random_unit();
  for (int x = 0; x < 5; x++)
    for (int y = 0; y < 5; y++) {
      int n = sizes[x], m = sizes[y], writes = n > 0 && m > 0;
      for (int z = 0; z < 5; z++) {
        int p = sizes[z], reads = writes && p > 0;
        scaled_product(n, m, p, writes ? c : NULL, reads ? a : NULL,
                       reads ? b : NULL, reads ? &alpha : NULL);
      }
      brighten(n, m, writes ? &image : NULL);
      report_hash(c, sizeof c);
    }
  return 0;
}
