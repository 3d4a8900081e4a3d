// RUN: %compare %s -m32 -msse2 -I%root/benchmarks | FileCheck %s

/* A length of 2 GiB is not negative. The first store is proof enough. */
#include "harness.h"
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 32 };

KERNEL void fill(int n, size_t bytes, char *restrict to, int a[restrict][N]) {
  // CHECK: long-fill.c:[[@LINE+1]]:{{.*}} nest optimized
  for (int i = 0; i < n; i++) {
    memset(to, i, bytes);
    for (int j = 0; j < N; j++)
      a[i][j] += i * j;
  }
}

static void leave(int signal) { _exit(write(1, "stored\n", 7) < 0); }

int a[N][N];

int main(void) {
  volatile size_t n = N, bytes = 1U << 31;
  signal(SIGSEGV, leave);
  fill(n, bytes, mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
       a);
  puts("skipped");
}
