// Every thread works with the caller's rounding mode and thread-local arrays,
// and the caller gets errno and the exception flags of every thread.
// REQUIRES: libgomp, libomp
// RUN: env OMP_NUM_THREADS=3 %compare %s %parallel %gnu | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 %compare %s %parallel %llvm | FileCheck %s
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#define KERNEL __attribute__((noinline))

enum { N = 96 };
_Thread_local double in[N][N], out[N][N];

KERNEL void roots(void) {
  // CHECK: state.c:[[@LINE+1]]:{{.*}} threads share
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      out[i][j] = sqrt(in[i][j]) / in[j][i];
}

// The last call that fails decides between EDOM and ERANGE.
KERNEL void logarithms(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      out[i][j] = log(in[i][j]) + in[j][i] / 3;
}

KERNEL static void report(void (*kernel)(void)) {
  errno = EINTR;
  feclearexcept(FE_ALL_EXCEPT);
  kernel();
  int error = errno, raised = fetestexcept(FE_INVALID | FE_DIVBYZERO);
  printf("errno %d, raised %d, mode %d\n", error, raised, fegetround());
  for (int i = 0; i < N; i++)
    printf("%a %a\n", out[i][5], out[i][N - 7]);
}

int main(void) {
  for (int i = 0; i < N * N; i++)
    in[i / N][i % N] = 2 + i;
  report(roots);
  fesetround(FE_UPWARD);
  report(roots);
  in[N - 1][N - 1] = -1;
  report(roots);
  in[N / 2][N / 2] = 0;
  fesetround(FE_TONEAREST);
  report(roots);
  report(logarithms);
}
