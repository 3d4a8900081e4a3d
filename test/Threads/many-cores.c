// There is enough parallel work for 64 cores: see Inputs/lockstep.c. The counts
// depend on nothing but the generated code.
// RUN: %pollycc %parallel -march=x86-64-v3 -c %s -o %t.o \
// RUN:   -fsanitize-coverage=bb,no-prune,trace-pc
// RUN: clang -O2 %S/Inputs/lockstep.c %t.o -o %t
// RUN: %t
#include "Inputs/kernels.h"
#include "Inputs/recurrences.h"
#include <stdio.h>
#include <time.h>

enum { N = 2000 };
static double a[N * N], b[N * N], c[N * N];
static volatile int large = N;

KERNEL void align(int m, int n, int t[restrict m][n], const char *restrict x,
                  const char *restrict y) {
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++)
      t[i][j] = larger(t[i - 1][j - 1] + (x[i] == y[j]),
                       larger(t[i - 1][j], t[i][j - 1]) - 1);
}

KERNEL void eliminate(int n, double m[restrict n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      m[i][k] /= m[k][k];
      for (int j = k + 1; j < n; j++)
        m[i][j] -= m[i][k] * m[k][j];
    }
}

static void run_product(int n) {
  product(n / 2, (void *)c, (void *)a, (void *)b);
}
static void run_stencil(int n) { diffuse(64, n / 2, (void *)a, (void *)b); }
static void run_paths(int n) { shortest_paths(n / 2, (void *)a); }
static void run_intervals(int n) { fold_intervals(n / 2, (void *)a); }
static void run_table(int n) {
  align(n / 2, 4 * n, (void *)a, (void *)b, (void *)c);
}
static void run_elimination(int n) { eliminate(n / 2, (void *)c); }

static long blocks(void (*run)(int), const char *threads) {
  struct timespec start, end;
  setenv("OMP_NUM_THREADS", threads, 1);
  clock_gettime(CLOCK_MONOTONIC, &start);
  run(large);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
}

static int falls_short(const char *name, void (*run)(int), double least) {
  double gain = (double)blocks(run, "1") / blocks(run, "64");
  printf("%s: %.1f\n", name, gain);
  return gain < least;
}

int main(void) {
  return falls_short("product", run_product, 32) +
         falls_short("stencil", run_stencil, 16) +
         falls_short("shortest paths", run_paths, 16) +
         falls_short("elimination", run_elimination, 4) +
         falls_short("intervals", run_intervals, 2) +
         falls_short("table", run_table, 2);
}
