// Arithmetic on bytes runs in 16-bit lanes when its values fit them, and clamped
// edges cost the inside nothing.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -g -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   %force -Rpass=polly -fno-caret-diagnostics 2>&1 | FileCheck %s
#include "data.h"

// CHECK: x 32 lanes
KERNEL void gradient(int m, int n, const uint8_t *in, uint8_t *out) {
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      int across = in[i * n + j + 1] - in[i * n + j - 1];
      int down = in[(i + 1) * n + j] - in[(i - 1) * n + j];
      int edge = (abs(across) + 3 * abs(down) - 100) >> 1;
      out[i * n + j] = edge < 0 ? 0 : edge > 255 ? 255 : edge;
    }
}

// A square needs 17 bits with its sign.
// CHECK: x 16 lanes
KERNEL void energy(int m, int n, const uint8_t *in, uint8_t *out) {
  for (int i = 1; i < m; i++)
    for (int j = 0; j < n; j++)
      out[i * n + j] = in[i * n + j] * in[(i - 1) * n + j] > 40000;
}

// CHECK: j in {{[1-4]}} x 16 lanes
KERNEL void smooth(int m, int n, int radius, const float *in, float *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = -radius; k <= radius; k++)
        sum += in[i * n + (j + k < 0 ? 0 : j + k > n - 1 ? n - 1 : j + k)];
      out[i * n + j] = sum;
    }
}

// The centre is read only at times, but lies between two cells that always are,
// so no mask is needed where the target has none for bytes.
// RUN: %pollycc -march=haswell -I%S/../Model/Inputs -c %s -o %t.o -Rpass=polly \
// RUN:   2>&1 | FileCheck %s --check-prefix=AVX2
// AVX2: pixels.c:[[@LINE+2]]:{{.*}} x 32 lanes
KERNEL void survive(int m, int n, const uint8_t *in, uint8_t *out) {
  for (int i = 0; i < m; i++)
    for (int j = 1; j < n - 1; j++) {
      int near = (in[i * n + j - 1] >> 7) + (in[i * n + j + 1] >> 7);
      out[i * n + j] = near == 2 || (near == 1 && in[i * n + j] > 99);
    }
}

int main(void) {
  static const int sizes[][2] = {{3, 3}, {18, 66}, {41, 803}};
  for (int s = 0; s < 3; s++) {
    int m = sizes[s][0], n = sizes[s][1];
    TRY(gradient(m, n, B[0], B[1]), energy(m, n, B[0], B[2]),
        smooth(m, n, 4, F[0], F[1]), survive(m, n, B[0], B[3]));
  }
}
