// Time steps are tiled along skewed axes, and recurrences run as wavefronts.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics 2>&1 | FileCheck %s
#include "data.h"

// CHECK: order t {{.*}} skewed, tiled in t {{.*}} x 8 lanes
KERNEL void with_boundary(int steps, int m, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int j = 0; j < n; j++)
      u[j] = t;
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                               u[i * n + j - 1] + u[i * n + j + 1]);
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] = v[i * n + j];
  }
}

// CHECK: order t i j, skewed, tiled in t {{.*}} i in {{[1-4]}} x 16 lanes, j jammed
KERNEL void in_place(int steps, int m, int n, float *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = (a[(i - 1) * n + j + 1] + a[i * n + j - 1] +
                        a[i * n + j] + a[(i + 1) * n + j - 1]) /
                       4.5f;
}

// CHECK: order i j, skewed, i in {{[1-4]}} x 16 lanes, j jammed
KERNEL void edit_distance(int m, int n, const uint8_t *a, const uint8_t *b,
                          int *d) {
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++) {
      int up = d[(i - 1) * n + j], left = d[i * n + j - 1];
      int skip = (up < left ? up : left) + 1;
      int swap = d[(i - 1) * n + j - 1] + ((a[i] ^ b[j]) > 99);
      d[i * n + j] = skip < swap ? skip : swap;
    }
}

// Sweeps in opposite directions leave no skew, and finding that out is quick.
// CHECK: optimized: order i t j, i in
// CHECK-NOT: skewed
KERNEL void sweeps(int steps, int n, double *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) {
      for (int j = 1; j < n; j++)
        a[i * n + j] += 0.5 * a[i * n + j - 1];
      for (int j = n - 2; j >= 0; j--)
        a[i * n + j] -= 0.5 * a[i * n + j + 1];
    }
}

// CHECK: order t i, skewed, tiled in t i
KERNEL void rod(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      v[i] = u[i] + 0.2 * (u[i - 1] - 2 * u[i] + u[i + 1]);
    for (int i = 1; i < n - 1; i++)
      u[i] = v[i];
  }
}

int main(void) {
  static const int sizes[][3] = {{1, 3, 3}, {5, 34, 66}, {70, 83, 301}};
  for (int s = 0; s < 3; s++) {
    int steps = sizes[s][0], m = sizes[s][1], n = sizes[s][2];
    TRY(with_boundary(steps, m, n, D[0], D[1]), in_place(steps, m, n, F[0]),
        edit_distance(m, n, B[0], B[1], N[0]), sweeps(3, m, D[2]));
    TRY(rod(steps, m * n, D[0], D[1]));
  }
}
