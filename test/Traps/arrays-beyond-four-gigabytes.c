// RUN: %agree %s | FileCheck %s
// CHECK: forced: multiply: new code

/* Rows lie so far apart that no offset fits 32 bits, and arrays that differ
   only in the upper half of their addresses are distinct. */
#include "harness.h"
#include <sys/mman.h>

enum { N = 40 };
static const long PITCH = (1L << 27) + 16;

KERNEL void multiply(int n, long ld, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * ld + j] += a[i * ld + k] * b[j * ld + k];
}

KERNEL void upwards(int n, long ld, float *out, const float *last_row) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[j] = out[j] * 0.5f + last_row[-i * ld + j];
}

/* The subscript passes 2^31, which an unsigned one may. */
KERNEL void wrapping(unsigned n, unsigned ld, float *out, const float *a) {
  for (unsigned j = 0; j < n; j++)
    for (unsigned i = 0; i < n; i++)
      out[i] += a[j * ld + i];
}

/* Only the page or two of each row is ever backed by memory. */
static float *sparse_matrix(void) {
  char *all = mmap(NULL, N * PITCH * sizeof(float), PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (all == MAP_FAILED)
    exit(2);
  float *rows = (float *)all;
  for (long i = 0; i < N; i++) {
    if (mprotect(all + (i * PITCH * 4 & -4096L), 8192, PROT_READ | PROT_WRITE))
      exit(2);
    memcpy(rows + i * PITCH, random_floats(N), N * sizeof(float));
  }
  return rows;
}

int main(void) {
  volatile int n = N;
  volatile long ld = PITCH;
  float *a = sparse_matrix(), *b = sparse_matrix(), *c = sparse_matrix();
  multiply(n, ld, c, a, b);
  upwards(n, ld, c, a + (N - 1) * PITCH);
  wrapping(31, (unsigned)ld, c, a);
  wrapping(n, (unsigned)ld, c + PITCH, a);
  for (long i = 0; i < N; i++)
    report_hash(c + i * PITCH, N * sizeof(float));
  return 0;
}
