// RUN: %compare %s -I%root/benchmarks | FileCheck %s

/* Which of two zeros fmax gives depends on what the back end knows of its
 * second operand. */
#include "harness.h"
#include <math.h>

enum { N = 64 };
float cells[N][N], floors[N][N];
int limits[N];

KERNEL void clamp(int n) {
  // CHECK: equal-zeros.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      floors[i][j] = fmaxf(cells[i][j], limits[j]);
}

int main(void) {
  volatile int n = N - 3;
  for (int i = 0; i < N * N; i++)
    cells[i / N][i % N] = i % 3 ? -0.f : i % 2 ? NAN : 1;
  clamp(n);
  report_hash(floors, sizeof floors);
}
