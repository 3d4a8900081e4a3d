// The fields of structures move between memory and lanes together. No access
// passes the last field that the source touches.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -I%S/../Model/Inputs -S %s -o - %force \
// RUN:   | FileCheck %s
// CHECK-LABEL: {{^}}far.polly:
// CHECK-NOT: vgather
// CHECK: vunpcklpd
// CHECK-NOT: vscatter
// CHECK: .Lfunc_end
#include "data.h"
#include <sys/mman.h>

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

KERNEL void products(int n, const double (*a)[3][3], double (*c)[3][3]) {
  for (int m = 0; m < n; m++)
    EACH(i, 3) EACH(j, 3) {
      double sum = 0;
      EACH(k, 3) sum += a[m][i][k] * a[m][k][j];
      c[m][i][j] = sum;
    }
}

// Mixes the fields from `first` on, in place.
#define MIX(name, type, stride, first, count, index, condition)                \
  KERNEL void name(int n, int step, type *all, const int *flags) {             \
    for (int i = 0; i < n; i++) {                                              \
      type *own = all + (long)(index) * (stride) + (first), mixed = 1;         \
      if (condition) {                                                         \
        EACH(k, count) mixed = mixed * own[k] + own[(count) - 1 - k];          \
        EACH(k, count) own[k] = (own[k] - mixed) * (own[k] + mixed);           \
      }                                                                        \
    }                                                                          \
  }
MIX(pixels, uint8_t, 3, 0, 3, i, 1)
MIX(gaps, uint8_t, 4, 1, 2, i, 1)
MIX(backwards, float, 3, 0, 3, n - 1 - i, 1)
MIX(rows, float, 13, 1, 11, n - 1 - i, 1)
MIX(far, double, step, 0, 6, i, 1)
MIX(flagged, float, 4, 0, 3, i, flags[i] > 20)
MIX(flagged_rows, double, 12, 0, 10, i, flags[i] > 20)

// Runs a kernel on a copy of `cells` cells that ends where a page does.
#define AT_END(kernel, array, cells)                                           \
  TRY(size = (cells) * sizeof *array, memcpy(end - size, array, size),         \
      kernel(n, 7, (void *)(end - size), N[0]),                                \
      memcpy(array, end - size, size))

int main(void) {
  enum { BYTES = 1 << 16 };
  char *end = mmap(NULL, 2 * BYTES, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  end += BYTES;
  mprotect(end, BYTES, PROT_NONE);
  size_t size;
  for (int n = 1; n < 200; n += n == 8 ? 56 : 7 + n / 2 * (n > 8)) {
    TRY(products(n, (void *)D[0], (void *)D[1]));
    AT_END(pixels, B[0], 3 * n);
    AT_END(gaps, B[0], 4 * n - 1);
    AT_END(backwards, F[0], 3 * n);
    AT_END(rows, F[0], 13 * n - 1);
    AT_END(far, D[0], 7 * n - 1);
    AT_END(flagged, F[0], 4 * n - 1);
    AT_END(flagged_rows, D[0], 12 * n - 2);
  }
}
