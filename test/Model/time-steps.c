// Buffers and planes that take turns. The model has one step for each turn.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
// RUN: %pollycc %force -I%S/Inputs -c %s -o %t -mllvm -polly-optimized-scops \
// RUN:   | FileCheck %s --check-prefix=MODEL --implicit-check-not=floor \
// RUN:     --implicit-check-not=" mod "
// MODEL: Function: swapped
#include "data.h"

static inline __attribute__((always_inline)) void step(int n, double *to,
                                                       const double *from) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i * n + j] = 0.5 * (from[(i - 1) * n + j] + from[i * n + j + 1]);
}

KERNEL void swapped(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    step(n, b, a);
    double *old = a;
    a = b, b = old;
  }
}

KERNEL double *rotated(int steps, int n, double *a, double *b, double *c) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      c[i] = b[i - 1] + b[i + 1] - a[i];
    double *old = a;
    a = b, b = c, c = old;
  }
  return b;
}

KERNEL void by_parity(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    double *from = t & 1 ? b : a, *to = t & 1 ? a : b;
    step(n, to, from);
  }
}

KERNEL void two_planes(int steps, int n, double u[2][n * n]) {
  for (int t = 0; t < steps; t++)
    step(n, u[(t + 1) % 2], u[t % 2]);
}

KERNEL void three_planes(int steps, int n, double u[3][n][n]) {
  for (int t = 1; t <= steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 0; j < n; j++)
        u[(t + 1) % 3][i][j] = u[t % 3][i - 1][j] - u[(t - 1) % 3][i][j];
}

KERNEL void toggled(int steps, int n, double u[2][n * n]) {
  for (int t = 0, now = 0; t < steps; t++, now = 1 - now)
    step(n, u[1 - now], u[now]);
}

// CHECK: polly: swapped: new code
// CHECK: polly: rotated: new code
// CHECK: polly: by_parity: new code
// CHECK: polly: two_planes: new code
// CHECK: polly: three_planes: new code
// CHECK: polly: toggled: new code
int main(void) {
  for (volatile int steps = 1; steps < 8; steps++) {
    TRY(swapped(steps, 21, D[0], D[1]));
    TRY(rotated(steps, 70, D[0], D[1], D[2])[0] = 5);
    TRY(by_parity(steps, 21, D[0], D[1]));
    TRY(two_planes(steps, 21, (void *)D[0]));
    TRY(three_planes(steps, 21, (void *)D[0]));
    TRY(toggled(steps, 21, (void *)D[0]));
  }
}
