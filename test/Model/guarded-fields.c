// A field that is loaded only for certain data may be loaded by the check, if it
// shares a page with one that is always loaded.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=" code"
#include "data.h"
#include <sys/mman.h>
#include <unistd.h>

struct grid {
  long n;
  const float *in;
  float *out;
};

KERNEL void threshold(const struct grid *g, float least) {
  for (long i = 0; i < g->n; i++)
    for (long j = 0; j < g->n; j++)
      if (g->in[j * g->n + i] > least)
        g->out[i * g->n + j] = 1;
}

KERNEL void shifted(int n, int bits, const int *in, int *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 1 << bits; j++)
      out[(i << bits) + j] += in[j * n + i];
}

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + page, page, PROT_NONE);
  struct grid *whole = (struct grid *)memory,
              *cut = (struct grid *)(memory + page - 16);
  *whole = (struct grid){60, F[0], F[1]};
  memcpy(cut, whole, 16);
  // CHECK: threshold: new code
  TRY(threshold(whole, 0));
  // CHECK: threshold: original code
  TRY(threshold(cut, 9));
  // CHECK: shifted: new code
  TRY(shifted(50, 6, N[0], N[1]));
}
