// These conditions give isl a tableau of long numbers, on which it would work
// for minutes within its own count of operations.
// REQUIRES: builtin-polly
// RUN: prlimit --cpu=300 %pollycc -Rpass-missed=polly -c %s -o %t 2>&1 \
// RUN:   | FileCheck %s
#include <stdint.h>

void scale(int rows, int n, int start, double factor, const double *a,
           double *b) {
  for (int i = 0; i < rows; i++) {
    uint64_t walk = (int)((uint32_t)start - i);
    // CHECK: nest not optimized: the nest takes too long to analyse
    for (int j = 0; j < n; j++) {
      if ((uint8_t)((uint32_t)i % 2 - (int)walk) < (uint8_t)i)
        b[i * n + j] = b[i * n + j] * factor + a[i * n + j];
      if ((int)((uint32_t)j - (int)walk) <= 120)
        b[i * n + j] = b[i * n + j] * factor + a[i * n + j];
      walk += 2;
    }
  }
}
