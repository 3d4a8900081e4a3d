// A subscript that adds two counters gets a loop of its own.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics  2>&1 | FileCheck %s
#include "data.h"

// CHECK: i+j in {{[0-9]}} x 8 lanes
KERNEL void polynomial_product(int n, int m, const double *a, const double *b,
                               double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i + j] += a[i] * b[j];
}

// CHECK: order {{.*}}y-i{{.*}}x-j
KERNEL void scatter(int h, int w, int k, const float *in, const float *taps,
                    float *out) {
  for (int y = k; y < h; y++)
    for (int x = k; x < w; x++)
      for (int i = 0; i < k; i++)
        for (int j = 0; j < k; j++)
          out[(y - i) * w + x - j] += in[y * w + x] * taps[i * k + j];
}

// CHECK: order {{.*}}j%2{{.*}}, o jammed by {{.*}}x+j/2 in {{[0-9]}} x 16 lanes
KERNEL void transposed(int outs, int ins, int n, int k, const float *in,
                       const float *taps, float *out) {
  int side = 2 * n;
  for (int o = 0; o < outs; o++)
    for (int c = 0; c < ins; c++)
      for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
          for (int i = 0; i < k; i++)
            for (int j = 0; j < k; j++) {
              int row = 2 * y + i - 1, column = 2 * x + j - 1;
              if (row >= 0 && row < side && column >= 0 && column < side)
                out[(o * side + row) * side + column] +=
                    in[(c * n + y) * n + x] *
                    taps[((c * outs + o) * k + i) * k + j];
            }
}

// CHECK: order i {{.*}}length+i
KERNEL void by_length(int n, const int *size, int *cost) {
  for (int length = 1; length < n; length++)
    for (int i = 0; i + length < n; i++) {
      int j = i + length, best = 1 << 30;
      for (int k = i; k < j; k++) {
        int own = cost[i * n + k] + cost[(k + 1) * n + j] +
                  size[i] * size[k + 1] * size[j + 1] / 64;
        best = own < best ? own : best;
      }
      cost[i * n + j] = best;
    }
}

// Each step reads its neighbour's result, so the order has to stay.
// CHECK-NOT: t+i
KERNEL void drifting(int steps, int n, double *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++)
      a[t + i] = 0.5 * a[t + i] + 0.25 * a[t + i + 1];
}

int main(void) {
  for (int n = 1; n < 160; n += 1 + n) {
    TRY(polynomial_product(3 * n, n, D[0], D[1], D[2]));
    TRY(polynomial_product(n, 70, D[0], D[1], D[2]));
    TRY(scatter(n + 4, n + 9, 3, F[0], F[1], F[2]));
    TRY(transposed(n % 10, 3, n / 3 + 1, n % 4 + n % 5, F[0], F[1], F[2]));
    TRY(by_length(n + 1, N[0], N[1]));
    TRY(drifting(n, 50, D[0]));
  }
}
