// The stages of a pipeline go through their arrays together.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly -fno-caret-diagnostics 2>&1 | FileCheck %s
#include "data.h"

// CHECK-COUNT-2: tiled in y
KERNEL void sharpen(int h, int w, const float *in, float *across, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 1; x < w - 1; x++)
      across[y * w + x] = in[y * w + x - 1] + in[y * w + x] + in[y * w + x + 1];
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      out[y * w + x] = 10 * in[y * w + x] - across[(y - 1) * w + x] -
                       across[y * w + x] - across[(y + 1) * w + x];
}

// The copy follows a row behind the sweep that still reads the old values.
// CHECK-COUNT-2: tiled in i
KERNEL void copy_back(int m, int n, double *u, double *v) {
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                             u[i * n + j - 1] + u[i * n + j + 1]);
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i * n + j] = v[i * n + j];
}

// The second stage starts from the first one's last row.
// CHECK-NOT: tiled in
KERNEL void flip(int h, int w, const float *in, float *middle, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      middle[y * w + x] = in[y * w + x] + 1;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = middle[(h - 1 - y) * w + x] + middle[y * w + x];
}

int main(void) {
  for (int n = 3; n < 190; n += 1 + n / 2) {
    TRY(sharpen(n, n + 7, F[0], F[1], F[2]));
    TRY(copy_back(n + 7, n, D[0], D[1]));
    TRY(flip(n, n + 1, F[0], F[1], F[2]));
  }
}
