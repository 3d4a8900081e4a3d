// Lanes divide integers exactly, add small ones in 16 bits, and an unrolled sum
// of byte differences becomes vectors again.
// RUN: %S/Inputs/agree %s
// RUN: %compare %s -I%S/../Model/Inputs -march=native -ffast-math
// RUN: %pollycc -march=icelake-server -I%S/../Model/Inputs -S %s -o - %force \
// RUN:   | FileCheck %s %if !llvm14 %{ --check-prefixes=CHECK,SINCE19 %}
// CHECK-LABEL: {{^}}quotients.polly:
// CHECK: vcvttpd2dq {{.*}}%zmm
// CHECK-LABEL: {{^}}windows.polly:
// CHECK: vpaddw {{.*}}%zmm
// CHECK-LABEL: {{^}}blocks.polly:
// SINCE19: vpsadbw
// CHECK: .Lfunc_end
#include "data.h"
#include <limits.h>

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

#define DIVIDE(name, type, sign)                                               \
  KERNEL void name(int rows, int n, const type *a, const type *b, type *c) {   \
    for (int i = 0; i < rows; i++)                                             \
      for (int j = 0; j < n; j++)                                              \
        if (b[i] != 0)                                                         \
          c[i * n + j] = (type)(a[j] sign b[i]);                               \
  }
DIVIDE(quotients, int, /)
DIVIDE(remainders, int, %)
DIVIDE(natural_quotients, unsigned, /)
DIVIDE(natural_remainders, unsigned, %)
DIVIDE(byte_quotients, uint8_t, /)

// The terms of a row are too large for one subtotal.
KERNEL void windows(int height, int n, int rows, const int8_t *in, int *out) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < n; x++) {
      int sum = 0;
      for (int j = 0; j < rows; j++)
        EACH(i, 11) sum += (in[(y + j) * n + x + i] | 127) * 63;
      out[y * n + x] = sum;
    }
}

// The search has a step of its own, so that lanes cannot cross it.
#define SEARCH(name, place)                                                    \
  KERNEL void name(int n, int step, int stride, const uint8_t *a,              \
                   const uint8_t *b, int *out) {                               \
    for (int x = 0; x < n; x++) {                                              \
      int sum = x;                                                             \
      _Pragma("nounroll") for (int j = 0; j < 16; j++) EACH(i, 16) sum +=      \
          abs(a[j * stride + i] - b[j * stride + x * step + (place)]);         \
      out[x] = sum;                                                            \
    }                                                                          \
  }
SEARCH(blocks, i)
SEARCH(mirrored, 15 - i)
SEARCH(repeated, i / 2)

// Multiples of a divisor, their neighbours, and the ends of the range.
HELPER void fill_edges(void) {
  static const int divisors[] = {1,     3, 7,       49,      -2,         -65537,
                                 46341, 0, INT_MAX, INT_MIN, INT_MAX - 1};
  for (int i = 0; i < 11; i++) {
    int divisor = N[1][i] = divisors[i];
    int largest = divisor ? INT_MAX / divisor * divisor : INT_MAX;
    for (int j = 0; j < 6; j++)
      N[0][6 * i + j] =
          (int)((unsigned)(j < 3 ? largest : -largest) + j % 3 - 1);
  }
}

int main(void) {
  TRY(fill_edges(), quotients(11, 70, N[0], N[1], N[2]));
  TRY(fill_edges(), remainders(11, 70, N[0], N[1], N[2]));
  TRY(fill_edges(),
      natural_quotients(11, 70, (void *)N[0], (void *)N[1], (void *)N[2]));
  TRY(fill_edges(),
      natural_remainders(11, 70, (void *)N[0], (void *)N[1], (void *)N[2]));
  TRY(byte_quotients(150, 250, B[0], B[1], B[2]));
  TRY(windows(9, 101, 5, (void *)B[0], N[0]));
  TRY(blocks(41, 19, 900, B[0], B[1], N[0]));
  TRY(mirrored(41, 19, 900, B[0], B[1], N[0]));
  TRY(repeated(41, 19, 900, B[0], B[1], N[0]));
}
