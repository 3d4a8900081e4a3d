// A function gets new code for only so many nests, and for fewer shallow ones.
// RUN: %pollycc -march=icelake-server -c %s -o %t.o -Rpass-missed=polly \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s
// CHECK: 12 nests of this function are optimized already

#define ADD(to, from)                                                          \
  for (long i = 0; i < n; i++)                                                 \
    for (long j = 0; j < n; j++)                                               \
      (to)[i][j] += (from)[j][i];
#define FOUR ADD(a, b) ADD(b, a) ADD(a, b) ADD(b, a)

void mix(long n, double a[restrict n][n], double b[restrict n][n]) {
  FOUR FOUR FOUR FOUR
}
