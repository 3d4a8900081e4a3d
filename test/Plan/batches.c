// Small problems whose loops LLVM has unrolled run in lanes, one in each.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics 2>&1 | FileCheck %s
// RUN: %pollycc -march=haswell -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass-missed=polly -fno-caret-diagnostics 2>&1 \
// RUN:   | FileCheck %s --check-prefix=AVX2
#include "data.h"

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

// Only one loop is left of this nest.
// CHECK: batches.c:[[@LINE+2]]:{{.*}} m in 1 x 16 lanes
KERNEL void products(int n, const float (*a)[4][4], float (*c)[4][4]) {
  for (int m = 0; m < n; m++)
    EACH(i, 4) EACH(j, 4) {
      float sum = 0;
      EACH(k, 4) sum += a[m][i][k] * a[m][k][j];
      c[m][i][j] = sum;
    }
}

// LLVM puts these fields side by side, which needs no transposing.
// AVX2: batches.c:[[@LINE+2]]:{{.*}} no other order
KERNEL void drift(int n, float (*restrict x)[16], float (*restrict v)[16]) {
  for (int m = 0; m < n; m++)
    EACH(d, 16) x[m][d] = (x[m][d] * 0.5f + v[m][d]) * v[m][d] + 1;
}

// Scalar code skips most of these, and lanes would not.
// CHECK-NOT: batches.c:[[@LINE+2]]:
KERNEL void chosen(int n, const int *flags, double (*a)[10]) {
  for (int m = 0; m < n; m++)
    if (!flags[m])
      EACH(k, 10) a[m][k] /= 2 + a[m][k] * a[m][9 - k];
}

// LLVM sums each row in one instruction, unless it can gather instead.
// CHECK: batches.c:[[@LINE+3]]:{{.*}} nest optimized
// AVX2: batches.c:[[@LINE+2]]:{{.*}} no other order
KERNEL void differences(int n, int width, const uint8_t *image, int *sums) {
  for (int x = 0; x < n; x++) {
    int sum = 0;
    for (int y = 0; y < 16; y++)
      EACH(k, 16) sum += abs(image[y * width + k] - image[y * width + x + k]);
    sums[x] = sum;
  }
}

// Both arms store every field, and the neighbours wrap around.
// CHECK: batches.c:[[@LINE+3]]:{{.*}} x in 1 x 8 lanes
KERNEL void relax(int rows, int n, const uint8_t *solid, const double *in,
                  double *out) {
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < n; x++) {
      const double *own = in + (y * (long)n + x) * 10;
      if (solid[y * n + x] < 50) {
        EACH(k, 10) out[(y * (long)n + x) * 10 + k] = own[9 - k];
        continue;
      }
      double mass = 11;
      EACH(k, 10) mass += own[k];
      EACH(k, 10) out[(y * (long)n + x) * 10 + k] = own[k] / mass;
    }
}

KERNEL void shift(int rows, int n, const double *in, double *out) {
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < n; x++)
      EACH(k, 3)
  out[(y * (long)n + x) * 3 + k] = in[(y * (long)n + (x + k - 1 + n) % n) * 3];
}

// Too many statements for the search, and a local array for each problem.
#define SQUARE(m, previous)                                                    \
  double half[9][9];                                                           \
  for (int i = 0; i < size; i++)                                               \
    EACH(j, 9) {                                                               \
      double sum = 0;                                                          \
      EACH(k, 4) sum += a[m][i][k] * a[m][k][j] / 3;                           \
      half[i][j] = sum;                                                        \
    }                                                                          \
  EACH(i, 8) EACH(j, 9) a[m][i][j] = half[i % 3][j] - a[previous][8][j]

// CHECK: batches.c:[[@LINE+2]]:{{.*}} m in 1 x 8 lanes
KERNEL void squares(int n, int size, double (*a)[9][9]) {
  for (int m = 0; m < n; m++) {
    SQUARE(m, m);
  }
}

// Each problem needs the one before it.
KERNEL void chained(int n, int size, double (*a)[9][9]) {
  for (int m = 1; m < n; m++) {
    SQUARE(m, m - 1);
    a[m][8][3] = half[1][1];
  }
}

int main(void) {
  for (int n = 2; n < 200; n += 7 + n) {
    TRY(products(n, (void *)F[0], (void *)F[1]));
    TRY(drift(n, (void *)F[0], (void *)F[1]));
    TRY(chosen(n, N[0], (void *)D[0]));
    TRY(differences(n, 300, B[0], N[0]));
    TRY(relax(3, n, B[0], D[0], D[1]));
    TRY(shift(3, n, D[0], D[1]));
    TRY(squares(n, 5, (void *)D[0]));
    TRY(chained(n, 4, (void *)D[0]));
  }
}
