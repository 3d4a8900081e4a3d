// libgomp waits for ever for its threads in a child of fork.
// REQUIRES: libgomp, libomp
// RUN: env OMP_NUM_THREADS=3 %compare %s %parallel %gnu | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 %compare %s %parallel %llvm | FileCheck %s
// A serial program's stubs, or a second runtime, call every thread the first.
// RUN: env OMP_NUM_THREADS=3 %compare %s %parallel %gnu -DSTUBS | FileCheck %s
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef STUBS
int omp_get_thread_num(void) { return 0; }
int omp_get_num_threads(void) { return 1; }
#endif

enum { N = 96 };
double in[N][N], out[N][N];

__attribute__((noinline)) void add_square(void) {
  // CHECK: runtimes.c:[[@LINE+1]]:{{.*}} threads share
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        out[i][j] += in[i][k] * in[k][j];
}

static void report(void) {
  add_square();
  printf("%a %a\n", out[0][5], out[N - 1][7]);
  fflush(stdout);
}

int main(void) {
  for (int i = 0; i < N * N; i++)
    in[i / N][i % N] = i % 13;
  report();
  if (!fork()) {
    alarm(60);
    report();
    _exit(0);
  }
  wait(NULL);
  report();
}
