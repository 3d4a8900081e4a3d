// LLVM's own test for overlap fails if rows on both sides of a pivot row are
// written, so lanes alone are a gain.
// RUN: %S/Inputs/agree %s
// RUN: %pollycc -march=icelake-server -I%S/../Model/Inputs -c %s -o %t.o \
// RUN:   -Rpass=polly 2>&1 | FileCheck %s
#include "data.h"

// CHECK: pivot-row.c:[[#@LINE+2]]:{{.*}} j in {{[0-9]}} x 8 lanes
KERNEL void eliminate(int n, double *a, double *b) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) {
      if (i == k)
        continue;
      double factor = a[i * n + k] / 64;
      for (int j = 0; j < n; j++) {
        a[i * n + j] -= factor * a[k * n + j];
        b[i * n + j] -= factor * b[k * n + j];
      }
    }
}

int main(void) {
  for (int n = 1; n < 100; n += 1 + n)
    TRY(eliminate(n, D[0], D[1]));
}
