// Lanes go across rows when the rows themselves must be walked in order.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics 2>&1 | FileCheck %s
#include "data.h"

// CHECK: order i j, i in {{[1-4]}} x 8 lanes, j jammed by
KERNEL void row_sums(int m, int n, const double *a, const double *x,
                     double *y) {
  for (int i = 0; i < m; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

// CHECK: i in {{[1-4]}} x 16 lanes, {{.*}} jammed by
KERNEL void backward_filter(int m, int n, const float *in, float *out) {
  for (int i = 0; i < m; i++) {
    float last = 0, before = 0;
    for (int j = n - 1; j >= 0; j--) {
      float value = in[i * n + j] + 0.5f * last - 0.25f * before;
      before = last;
      out[i * n + j] = last = value;
    }
  }
}

// CHECK: optimized: order {{.*(jammed by .* lanes|lanes, . jammed by)}}
KERNEL void transpose(int m, int n, const uint8_t *in, uint8_t *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[j * m + i] = in[i * n + j];
}

// One pass serves both sums, and one of them runs lane by lane.
// CHECK: optimized: order {{[^;]*}} lanes{{[^;]*$}}
KERNEL void both_ways(int m, int n, const double *a, double *rows,
                      double *columns) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      rows[i] += a[i * n + j];
      columns[j] += a[i * n + j];
    }
}

int main(void) {
  static const int sizes[][2] = {{1, 1}, {64, 32}, {71, 149}};
  for (int s = 0; s < 3; s++) {
    int m = sizes[s][0], n = sizes[s][1];
    TRY(row_sums(m, n, D[0], D[1], D[2]), backward_filter(m, n, F[0], F[1]),
        transpose(m, n, B[0], B[1]), both_ways(m, n, D[0], D[1], D[3]));
  }
}
