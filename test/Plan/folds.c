// An exact sum or maximum does not keep the rest of its loop out of vectors.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics  2>&1 | FileCheck %s
#include "data.h"
#include <math.h>

// CHECK: folds.c:[[@LINE+3]]:{{.*}} j in {{[1-4]}} x 8 lanes
KERNEL double jacobi(int m, int n, const double *u, double *v) {
  double residual = 0;
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                             u[i * n + j - 1] + u[i * n + j + 1]);
      double change = fabs(v[i * n + j] - u[i * n + j]);
      if (change > residual)
        residual = change;
    }
  return residual;
}

// CHECK: folds.c:[[@LINE+3]]:{{.*}} skewed
KERNEL float seidel(int m, int n, float *u) {
  float residual = 0;
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      float old = u[i * n + j];
      u[i * n + j] = 0.25f * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                              u[i * n + j - 1] + u[i * n + j + 1]);
      residual = fmaxf(residual, fabsf(old - u[i * n + j]));
    }
  return residual;
}

// CHECK: folds.c:[[@LINE+3]]:{{.*}} skewed
KERNEL int local_alignment(int m, int n, const int *gain, int *score) {
  int best = 0;
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++) {
      int up = score[(i - 1) * n + j], left = score[i * n + j - 1];
      int own = (up > left ? up : left) + gain[i * n + j] - 40;
      score[i * n + j] = own;
      best = own > best ? own : best;
    }
  return best;
}

// CHECK: folds.c:[[@LINE+3]]:{{.*}} skewed
KERNEL int changes(int m, int n, int *label) {
  int count = 0;
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++) {
      int own = (label[(i - 1) * n + j] + label[i * n + j - 1]) >> 1;
      count += own > label[i * n + j];
      label[i * n + j] = own;
    }
  return count;
}

// Between -0 and 0 the first one wins, so this keeps its order.
KERNEL double largest(int m, int n, const double *in, double *out) {
  double best = -1;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      out[i * n + j] = 0 * in[i * n + j];
      if (out[i * n + j] > best)
        best = out[i * n + j];
    }
  return best;
}

// The cells of `peak` look like an operand, but must not be read from a pack.
KERNEL void peaks(int n, const float *a, const float *b, float *sum,
                  float *peak) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      for (int i = 0; i < n; i++) {
        float ratio = a[i * n + k] / b[k * n + j];
        sum[i * n + j] += ratio;
        peak[k * n + j] = fmaxf(peak[k * n + j], fabsf(ratio));
      }
}

int main(void) {
  for (int n = 3; n < 190; n += 1 + n / 2) {
    TRY(D[3][0] = jacobi(n, n + 5, D[0], D[1]));
    TRY(D[0][n * n / 2] = NAN, D[3][0] = jacobi(n, n, D[0], D[1]));
    TRY(F[3][0] = seidel(n, n + 5, F[0]));
    TRY(N[3][0] = local_alignment(n, n + 5, N[0], N[1]));
    TRY(N[3][0] = changes(n + 5, n, N[0]));
    TRY(D[3][0] = largest(n, n, D[0], D[1]));
    TRY(peaks(n, F[0], F[1], F[2], F[3]));
  }
}
