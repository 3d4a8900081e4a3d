// Small calls do not reach the runtime. A large one makes a single region, time
// loop and all. This file stands in for the runtime, with a team of one.
// RUN: %pollycc %parallel %s -o %t
// RUN: %t | FileCheck %s
// RUN: %pollycc %parallel -mllvm -polly-parallel-force %s -o %t
// RUN: %t | FileCheck %s --check-prefix=FORCED
#include "Inputs/kernels.h"
#include <stdio.h>

static volatile int questions, regions;
int omp_get_max_threads(void) { return 4; }
int omp_get_num_procs(void) { return questions++, 8; }
int omp_get_proc_bind(void) { return 0; }
int omp_get_num_threads(void) { return 1; }
int omp_get_thread_num(void) { return 0; }
void GOMP_parallel(void (*run)(void *), void *data, unsigned n, unsigned how) {
  regions++;
  run(data);
}

// On one thread, no order of this nest is better than the source's.
KERNEL void scale(int n, double a[restrict n][n], double b[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = 3 / b[i][j];
}

static void report(const char *name) {
  printf("%s: %d questions, %d regions\n", name, questions, regions);
  questions = regions = 0;
}

static double a[1200 * 1200], b[1200 * 1200], c[1200 * 1200];
volatile int small = 40, large = 1200;

int main(void) {
  product(small, (void *)c, (void *)a, (void *)b);
  diffuse(5, small, (void *)a, (void *)b);
  scale(small, (void *)a, (void *)b);
  // CHECK: small: 0 questions, 0 regions
  // FORCED: small: {{.*}}, {{[1-3]}} regions
  report("small");
  diffuse(50, large, (void *)a, (void *)b);
  // CHECK: stencil: {{[12]}} questions, 1 regions
  report("stencil");
  scale(large, (void *)a, (void *)b);
  // CHECK: plain: 1 questions, 1 regions
  report("plain");
}
