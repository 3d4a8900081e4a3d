// Sums over other loops become register tiles, whatever the source's order.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics 2>&1 | FileCheck %s
#include "data.h"

// CHECK: order i j k, tiled in j k, i jammed by {{[0-9]+}}, j in {{[234]}} x 8 lanes, {{[a-zA-Z]+}} packed
KERNEL void sum_outermost(int m, int n, int p, const double *a, const double *b,
                          double *c) {
  for (int k = 0; k < p; k++)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < m; i++)
        c[i * n + j] += a[i * p + k] * b[k * n + j];
}

// The scaled, transposed operand is packed with its factor.
// CHECK: order i j k, {{.*}} j in {{[234]}} x 16 lanes, {{[a-zA-Z]+ and [a-zA-Z]+}} packed
KERNEL void both_transposed(int m, int n, int p, float alpha, const float *a,
                            const float *b, float *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++)
        c[i * n + j] += alpha * a[k * m + i] * b[j * p + k];
}

// A scalar that is wider than the output stays in registers, so k is not cut.
// CHECK: order i j k, tiled in j{{( i)?}}, i jammed
KERNEL void requantized(int m, int n, int p, const uint8_t *a, const uint8_t *b,
                        const int *bias, uint8_t *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      int sum = bias[j];
      for (int k = 0; k < p; k++)
        sum += (a[i * p + k] - 128) * b[k * n + j];
      sum /= bias[j] + 4096;
      c[i * n + j] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
    }
}

// CHECK: order i j {{.*}} i jammed by {{.*}} packed
KERNEL void lower_triangle(int n, int p, const double *a, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      c[i * n + j] *= 0.5;
      for (int k = 0; k < p; k++)
        c[i * n + j] += a[i * p + k] * a[j * p + k];
    }
}

// Rows are read before they are overwritten, so they can be packed.
// CHECK: order i j {{.*}} i jammed by {{.*}} packed
KERNEL void in_place(int m, int n, const double *a, double *b) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = i + 1; k < m; k++)
        b[i * n + j] += a[k * m + i] * b[k * n + j];
}

// CHECK: jammed by {{.*}} x 16 lanes
KERNEL void padded(int outputs, int inputs, int width, int taps,
                   const float *in, const float *weights, float *out) {
  for (int o = 0; o < outputs; o++)
    for (int x = 0; x < width; x++) {
      float sum = -0.0f;
      for (int c = 0; c < inputs; c++)
        for (int t = 0; t < taps; t++)
          if (x + t >= 2 && x + t - 2 < width)
            sum += in[c * width + x + t - 2] *
                   weights[(o * inputs + c) * taps + t];
      out[o * width + x] = sum;
    }
}

// An operand with 2^64 paths through it is packed, and in no time.
// CHECK: packed
#define SQUARE x = x * x - 0.25;
#define FOUR_TIMES(step) step step step step
KERNEL void deep_operand(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        double x = b[k * n + j];
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(SQUARE)))
        c[i * n + j] += a[i * n + k] * x;
      }
}

// `late` is cleared in the first slice of k, where its own sum has no terms.
KERNEL void late_terms(int n, const float *a, const float *b, float *all,
                       float *late) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      late[i * n + j] = 0;
      for (int k = 0; k < 1000; k++) {
        all[i * n + j] += a[i * 1000 + k] * b[k * n + j];
        if (k >= 900)
          late[i * n + j] += all[i * n + j];
      }
    }
}

int main(void) {
  static const int sizes[][3] = {{2, 2, 2}, {24, 64, 16}, {37, 131, 97}};
  for (int s = 0; s < 3; s++) {
    int m = sizes[s][0], n = sizes[s][1], p = sizes[s][2];
    TRY(sum_outermost(m, n, p, D[0], D[1], D[2]),
        both_transposed(m, n, p, 1.5f, F[0], F[1], F[2]),
        requantized(m, n, p, B[0], B[1], N[0], B[2]));
    TRY(lower_triangle(n, p, D[0], D[1]), in_place(m, n, D[2], D[3]),
        padded(m, 5, n, 5, F[0], F[1], F[2]));
    TRY(deep_operand(m, D[0], D[1], D[2]),
        late_terms(m, F[0], F[1], F[2], F[3]));
  }
}
