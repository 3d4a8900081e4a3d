// An array that each iteration fills anew does not keep the iterations apart.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -Rpass-missed=polly -fno-caret-diagnostics 2>&1 \
// RUN:   | FileCheck %s
#include "data.h"

// CHECK: work-arrays.c:[[@LINE+3]]:{{.*}} row jammed
KERNEL void two_layers(int rows, int m, int n, const float *in, const float *w1,
                       const float *w2, float *hidden, float *out) {
  for (int row = 0; row < rows; row++) {
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += in[row * n + k] * w1[j * n + k];
      hidden[j] = sum > 0 ? sum : 0;
    }
    for (int k = 0; k < n; k++) {
      float sum = 0;
      for (int j = 0; j < m; j++)
        sum += hidden[j] * w2[k * m + j];
      out[row * n + k] = sum;
    }
  }
}

// CHECK: work-arrays.c:[[@LINE+3]]:{{.*}} line in {{[0-9]}} x 8 lanes
KERNEL void tridiagonal(int lines, int n, const double *a, double *x,
                        double *upper) {
  for (int line = 0; line < lines; line++) {
    upper[0] = a[line * n] / 4;
    for (int i = 1; i < n; i++)
      upper[i] = a[line * n + i] / (4 - a[line * n + i] * upper[i - 1]);
    for (int i = n - 2; i >= 0; i--)
      x[line * n + i] -= upper[i] * x[line * n + i + 1];
  }
}

// The work array has fields, and starts before its pointer.
// CHECK: work-arrays.c:[[@LINE+3]]:{{.*}} order a b q
KERNEL void stiffness(int points, int n, const double (*shape)[3],
                      double (*slope)[3], double *matrix) {
  for (int q = 0; q < points; q++) {
    for (int a = 0; a < n; a++)
      for (int d = 0; d < 3; d++)
        slope[a - 1][d] = 2 * shape[q * n + a][d];
    for (int a = 0; a < n; a++)
      for (int b = 0; b < n; b++)
        matrix[a * n + b] += slope[a - 1][0] * slope[b - 1][1] +
                             slope[a - 1][2] * slope[b - 1][2];
  }
}

// Here a row reads what the one before it left, or leaves a part unwritten.
KERNEL void leftovers(int rows, int n, const double *in, double *kept,
                      double *shrinking, double *out) {
  for (int row = 0; row < rows; row++) {
    for (int j = 1; j < n; j++)
      kept[j] = kept[j] / 2 + kept[j - 1] * in[row * n + j];
    for (int j = 0; j < n - row; j++)
      shrinking[j] = in[row * n + j];
    for (int j = 1; j < n - row; j++)
      out[row * n + j] = out[row * n + j - 1] * shrinking[j] + kept[j];
  }
}

int main(void) {
  for (int n = 2; n < 110; n += 1 + n) {
    TRY(two_layers(n + 7, n + 2, n, F[0], F[1], F[2], F[3], F[3] + 200));
    TRY(tridiagonal(n + 7, n, D[0], D[1], D[2]));
    TRY(stiffness(n + 7, n, (void *)D[0], (void *)(D[1] + 3), D[2]));
    TRY(leftovers(n, n + 3, D[0], D[1], D[2], D[3]));
  }
}
