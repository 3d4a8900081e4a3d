// RUN: %agree %s -Wl,--wrap=malloc | FileCheck %s
// CHECK: forced: multiply: new code
// CHECK: forced: multiply: original code

/* The source allocates nothing, so it works when malloc does not, and errno
   stays as it was. */
#include "harness.h"
#include <errno.h>

enum { N = 150 };
static volatile int is_full;

void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes) {
  errno = ENOMEM;
  return is_full ? NULL : __real_malloc(bytes);
}

KERNEL void multiply(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[j * n + k];
}

int main(void) {
  volatile int n = N;
  double *a = random_doubles(N * N), *c = random_doubles(N * N);
  for (is_full = 0; is_full < 2; is_full++) {
    *(volatile int *)&errno = 0;
    multiply(n, c, a, a);
    printf("errno %d\n", *(volatile int *)&errno);
    report_hash(c, sizeof(double) * N * N);
  }
  return 0;
}
