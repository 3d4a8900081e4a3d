// RUN: %agree %s | FileCheck %s
// CHECK: forced: relate: new code

/* A nest inside the program's own malloc may not call malloc. */
#include "harness.h"

enum { N = 150 };
static double uses[N * N], related[N * N];
static _Alignas(16) char heap[1 << 24];
static size_t used;
static volatile int size = N, is_locked;

KERNEL void relate(int n, double *c, const double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[j * n + k];
}

KERNEL void *malloc(size_t bytes) {
  if (is_locked++)
    abort();
  uses[bytes % (N * N)]++;
  relate(size, related, uses);
  void *block = heap + used;
  used += (bytes + 15) / 16 * 16;
  is_locked = 0;
  return block;
}

int main(void) {
  static void *volatile block;
  block = malloc(77);
  printf("%d\n", block == heap);
  report_hash(related, sizeof related);
  return 0;
}
