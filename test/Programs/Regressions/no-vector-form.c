// RUN: %compare %s -I%root/benchmarks | FileCheck %s

/* Values of types that new code does not put into lanes. */
#include "harness.h"

enum { N = 64 };

#define TWICE(step) step step
#define EIGHT_TIMES(step) TWICE(TWICE(TWICE(step)))

/* Each square is used twice, and must not be emitted once for each path. */
KERNEL void squares(int n, float a[restrict][N], float *restrict s) {
  // CHECK: no-vector-form.c:[[@LINE+1]]:{{.*}} nest optimized: {{.*}} lanes
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      long double x = 1 - s[i] * 0x1p-24f;
      EIGHT_TIMES(x *= x; x *= x; x *= x;)
      float y = (float)x + a[j][i];
      EIGHT_TIMES(EIGHT_TIMES(y = 3 / (y + 1);) y += a[j][i];)
      s[i] = y;
    }
}

typedef int ints __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(4)));

/* The work-around for LLVM 19's narrowed comparisons is for scalars alone. */
KERNEL void above(int n, bytes a[restrict][N], ints limit[restrict][N]) {
  // CHECK: no-vector-form.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      limit[j][i] += __builtin_convertvector(a[j][i], ints) > limit[j][i];
}

bytes pixels[N][N];
ints limits[N][N];

int main(void) {
  volatile int n = N - 3;
  float *a = random_floats(N * N), *s = random_floats(N);
  squares(n, (float (*)[N])a, s);
  report_hash(s, N * sizeof *s);
  memcpy(pixels, a, sizeof pixels);
  above(n, pixels, limits);
  report_hash(limits, sizeof limits);
}
