// However their steps interleave, threads that sleep are woken, and the result
// is that of one thread: see Inputs/lockstep.c.
// RUN: %pollycc %force %parallel -c %s -o %t.o -Rpass=polly 2>&1 \
// RUN:   -fsanitize-coverage=func,trace-loads,trace-stores | FileCheck %s
// RUN: clang -O2 %S/Inputs/lockstep.c %t.o -o %t
// RUN: env OMP_NUM_THREADS=1 %t > %t.alone
// RUN: env OMP_NUM_THREADS=2 CROWDED=1 %t | diff %t.alone -
// RUN: env OMP_NUM_THREADS=5 CROWDED=1 %t | diff %t.alone -
// CHECK: recurrences.h:6:{{.*}} threads share
// CHECK: recurrences.h:14:{{.*}} threads pipeline
#include "Inputs/recurrences.h"
#include <stdio.h>

enum { N = 40 };
static int cells[N][N];

int main(void) {
  volatile int n = N;
  for (int round = 0; round < 20; round++) {
    for (int i = 0; i < N * N; i++)
      cells[i / N][i % N] = (i * 37 + round) % 101;
    (round % 4 ? fold_intervals : shortest_paths)(n, cells);
    printf("%d %d\n", cells[0][N - 1], cells[N / 2][N - 3]);
  }
}
