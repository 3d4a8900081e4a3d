// RUN: %agree %s

/* Threads run one kernel at once on adjacent columns: it may keep no static
   scratch buffer and may not store to a neighbour's cells. Build with and
   without -fopenmp; the output is the same. */
#include "harness.h"
#include <pthread.h>

enum { N = 203, THREADS = 4 };
static double a[N][N], b[N][N], c[N][N];

KERNEL void columns(long n, long first, long last, double c[n][n],
                    double a[n][n], double b[n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = first; j < last; j++)
      for (long k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

KERNEL void already_parallel(long n, double c[n][n], double a[n][n],
                             double b[n][n]) {
#ifdef _OPENMP
#pragma omp parallel for num_threads(THREADS) schedule(static, 7)
#endif
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

static void *work(void *argument) {
  long part = *(long *)argument;
  for (int round = 0; round < 4; round++)
    columns(N, part * N / THREADS, (part + 1) * N / THREADS, c, a, b);
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  long parts[THREADS];
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = random_unit(), b[i / N][i % N] = random_unit();
  columns(N, 0, N, c, a, b);
  report_hash(c, sizeof c);
  fflush(stdout);
  for (int t = 0; t < THREADS; t++) {
    parts[t] = t;
    if (pthread_create(&threads[t], NULL, work, &parts[t]))
      return 2;
  }
  for (int t = 0; t < THREADS; t++)
    pthread_join(threads[t], NULL);
  report_hash(c, sizeof c);
  already_parallel(N, c, a, b);
  report_hash(c, sizeof c);
  return 0;
}
