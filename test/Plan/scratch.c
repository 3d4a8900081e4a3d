// Packs live on the stack if small, else on the heap. Without memory the
// original code runs, and errno never shows the attempt.
// RUN: %compare %s -I%S/../Model/Inputs -Wl,--wrap=malloc \
// RUN:   -mllvm -polly-codegen-emit-rtc-print 2>&1 | FileCheck %s
// RUN: %pollycc -ffreestanding -I%S/../Model/Inputs -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=FREE --implicit-check-not="call{{.*}} malloc"
// FREE: multiply.polly:
#include "data.h"
#include <errno.h>

static volatile int is_exhausted;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes) {
  errno = ENOMEM;
  return is_exhausted ? NULL : __real_malloc(bytes);
}
// NOLINTEND(bugprone-reserved-identifier)

KERNEL void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[j * n + k];
}

HELPER void try_with(int n, int exhausted) {
  is_exhausted = exhausted;
  TRY(errno = 0, multiply(n, D[0], D[1], D[2]), N[0][0] = errno);
}

int main(void) {
  // CHECK: packed
  // CHECK: polly: multiply: new code
  try_with(150, 0);
  // CHECK-NEXT: polly: multiply: original code
  try_with(150, 1);
  // CHECK-NEXT: polly: multiply: new code
  try_with(16, 1);
}
