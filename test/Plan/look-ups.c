// A look-up whose lanes are adjacent is one load. One whose lanes prove to be
// near each other picks them from a window. Neither reads past its table.
// RUN: %S/Inputs/agree %s
// RUN: %compare %s -I%S/../Model/Inputs -march=haswell
// RUN: %pollycc -march=icelake-server -I%S/../Model/Inputs -S %s -o - \
// RUN:   | FileCheck %s
// CHECK-LABEL: {{^}}rows.polly:
// CHECK-NOT: vgather
// CHECK: vfmadd{{.*}}%zmm
// CHECK-NOT: vgather
// CHECK-LABEL: {{^}}floats.polly:
// CHECK: vperm{{(ps|d)}} {{.*}}%zmm
// CHECK-LABEL: {{^}}stretch.polly:
// CHECK: vperm{{(ps|d)}} {{.*}}%zmm
// CHECK: .Lfunc_end
#include "data.h"
#include <sys/mman.h>

enum { HEIGHT = 9, TAPS = 5 };

KERNEL void rows(int height, int n, int taps, const int *first, const float *in,
                 float *out) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int k = 0; k < taps; k++)
        sum += in[(first[y] + k) * n + x] * (float)k;
      out[y * n + x] = sum;
    }
}

#define SAMPLE(name, type, index, apart)                                       \
  KERNEL void name(int height, int n, int cells, float start, float slope,     \
                   const type *restrict in, type *restrict out) {              \
    for (int y = 0; y < height; y++)                                           \
      for (int x = 0; x < n; x++) {                                            \
        index at = (index)(start + slope * (float)x + (float)y);               \
        if (at >= 0 && at < cells)                                             \
          out[y * n + x] += in[at * (apart)] * 3 - in[at * (apart) + 1];       \
      }                                                                        \
  }
SAMPLE(floats, float, int, 1)
SAMPLE(doubles, double, long, 1)
SAMPLE(pairs, int, int, 2)
SAMPLE(pixels, uint8_t, int, 3)

// Subscripts that are quotients of the counters.
KERNEL void stretch(int height, int n, const uint8_t *in, uint8_t *out) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < n; x++)
      out[y * n + x] += in[y / 2 * n + (x + y) / 3] * in[y / 2 * n + x] +
                        in[(n - x) / 2] + in[5 * x % 16];
}

// Along the lanes it is a remainder, and along the copies a plain step.
KERNEL void unpack(int n, const float (*in)[8][64], float *out) {
  for (int b = 0; b < n; b++)
    _Pragma("nounroll") for (int i = 0; i < 64; i++) out[b * 64 + i] =
        in[i / 8][i % 8][b] / (float)(i + 1);
}

// The table is a copy that ends where a page does.
#define AT_END(kernel, array, apart)                                           \
  TRY(size = ((cells - 1) * (apart) + 2) * sizeof **array,                     \
      memcpy(end - size, array[1], size),                                      \
      kernel(HEIGHT, n, cells, start, slope, (void *)(end - size), array[0]))

int main(void) {
  enum { BYTES = 1 << 16 };
  char *end = mmap(NULL, 2 * BYTES, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  end += BYTES;
  mprotect(end, BYTES, PROT_NONE);
  static const float slopes[] = {0, 0.4f, 1, -0.9f, 2.05f, -2.7f, 9};
  for (int i = 0; i < 7; i++) {
    int n = 64 + 17 * i, cells = 40 + 13 * i;
    float slope = slopes[i], start = slope < 0 ? (float)cells + 3 : -5;
    size_t size;
    TRY(rows(HEIGHT, n, TAPS, N[0], F[0], F[1]));
    TRY(stretch(HEIGHT, n, B[0], B[1]));
    TRY(unpack(n / 3, (void *)F[0], F[1]));
    AT_END(floats, F, 1);
    AT_END(doubles, D, 1);
    AT_END(pairs, N, 2);
    AT_END(pixels, B, 3);
  }
}
