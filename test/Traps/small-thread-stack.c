// RUN: %agree %s

/* These kernels need a few words of stack. Packing buffers and expanded scalars
   must not go on it: the thread has 128 KiB, which is the default under musl.
 */
#include "harness.h"
#include <pthread.h>

enum { N = 200, LONG_ROW = 100000 };

KERNEL void multiply(int n, double c[n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

/* Interchange wants one copy of sum for each column. */
KERNEL void column_norms(long n, long m, float *restrict out, const float *a) {
  for (long j = 0; j < m; j++) {
    double sum = 0;
    for (long i = 0; i < n; i++)
      sum += a[i * m + j] * a[i * m + j];
    out[j] = (float)sum;
  }
}

static double a[N][N], b[N][N], c[N][N];
static float wide[4 * LONG_ROW], norms[LONG_ROW];

static void *work(void *unused) {
  multiply(N, c, a, b);
  column_norms(4, LONG_ROW, norms, wide);
  return unused;
}

int main(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = random_unit(), b[i / N][i % N] = random_unit();
  for (int i = 0; i < 4 * LONG_ROW; i++)
    wide[i] = (float)random_unit();
  work(NULL);
  report_hash(c, sizeof c);
  fflush(stdout);
  /* The wide guard keeps a huge frame from landing in some other mapping
   * unnoticed. */
  if (pthread_attr_init(&attributes) ||
      pthread_attr_setstacksize(&attributes, 128 << 10) ||
      pthread_attr_setguardsize(&attributes, 64 << 20) ||
      pthread_create(&thread, &attributes, work, NULL) ||
      pthread_join(thread, NULL))
    return 2;
  pthread_attr_destroy(&attributes);
  report_hash(c, sizeof c);
  report_hash(norms, sizeof norms);
  return 0;
}
