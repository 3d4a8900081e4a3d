// The ends of ranges that wrap at 256 are estimated: to find them exactly would
// use up isl's quota, at its slowest.
// RUN: %pollycc %force -Rpass=polly -c %s -o %t 2>&1 | FileCheck %s
#include <stdint.h>

void scale(int rows, int n, double factor, const double *a, double *b) {
  // CHECK: :[[#@LINE+1]]:{{.*}} nest optimized
  for (int i = rows - 1; i >= 0; i--) {
    for (int j = n - 1; j >= 0; j--) {
      if ((uint8_t)((j + rows) >> 1) > (uint8_t)j)
        b[i * n + j] = b[i * n + j] * factor + a[i * n + j];
      if (((uint8_t)j <= (uint8_t)i ? (j + j) % n : i) ==
          (int)((uint32_t)j >> 3))
        b[i * n + j] = b[i * n + j] * factor + a[i * n + j];
    }
  }
}
