// Statements are cut so that most of their work is free of dependences.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics 2>&1 | FileCheck %s \
// RUN:   %if !llvm14 %{ --check-prefixes=CHECK,MINIMUM %}
#include "data.h"

// CHECK: order i j k, {{.*}} i jammed by {{[0-9]+}}, j in {{[234]}} x 8 lanes, {{.*}} packed
KERNEL void factorize(int n, double *a) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
      a[i * n + j] /= a[j * n + j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
  }
}

// The same from the other side, with a scalar that has to last for a block.
// CHECK: order i j k, {{.*}} jammed by {{[0-9]+}}, j in {{[234]}} x 8 lanes, {{[a-zA-Z]+}} packed
KERNEL void eliminate(int n, double *a) {
  for (int k = 0; k < n - 1; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i * n + k] / a[k * n + k];
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= factor * a[k * n + j];
      a[i * n + k] = factor;
    }
}

// CHECK: order i j, tiled in i, i in {{[1-4]}} x 8 lanes, j jammed
KERNEL void solve(int n, const double *l, double *x) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      x[i] -= l[i * n + j] * x[j];
    x[i] /= l[i * n + i];
  }
}

// The diagonal is negative in places, so column k does change in step k.
// CHECK: order k i j, j in {{[1-4]}} x 16 lanes
KERNEL void shortest_paths(int n, float *d) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        float via = 0.25f * (d[i * n + k] + d[k * n + j]);
        d[i * n + j] = d[i * n + j] < via ? d[i * n + j] : via;
      }
}

// The two updates of a cell commute, so the long one may start early. LLVM 14
// has not made a minimum of them by then.
// MINIMUM: tiled in j, {{.*}}j in {{[1-4]}} x 16 lanes
KERNEL void intervals(int n, int *best) {
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      int *cell = &best[i * n + j], inner = best[i * n + j - 1] + 3;
      *cell = *cell < inner ? *cell : inner;
      for (int k = i + 1; k < j; k++) {
        int split = best[i * n + k] + best[(k + 1) * n + j];
        *cell = *cell < split ? *cell : split;
      }
    }
}

HELPER void make_dominant(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i * n + i] += n;
}

int main(void) {
  static const int sizes[] = {2, 64, 65, 197};
  for (int s = 0; s < 4; s++) {
    int n = sizes[s];
    TRY(make_dominant(n, D[0]), factorize(n, D[0]), solve(n, D[0], D[1]),
        shortest_paths(n, F[0]), intervals(n, N[0]), make_dominant(n, D[2]),
        eliminate(n, D[2]));
  }
}
