// Where lanes share cells, as in in[x / 2], one load and one permutation serve
// them all. The load reads no cell before or after those that the source does.
// RUN: %compare %s -march=native
// RUN: %compare %s -march=haswell
// RUN: %pollycc -march=icelake-server -S %s -o - | FileCheck %s
// REQUIRES: avx2
// CHECK-LABEL: {{^}}bytes.polly:
// CHECK-NOT: vpinsrb
// CHECK: vperm{{(ps|d)}} {{.*}}%zmm
// CHECK-NOT: vpinsrb
// CHECK: .Lfunc_end
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { ROWS = 8, LONGEST = 150, PAGE = 4096, BYTES = 4 * PAGE };
static char *start;
static unsigned char output[ROWS * LONGEST * 8], wanted[ROWS * LONGEST];

#define ENLARGE(name, type, column, condition)                                 \
  __attribute__((noinline)) void name(int rows, int n, int width,              \
                                      const type *in, type *out,               \
                                      const unsigned char *restrict mask) {    \
    for (int y = 0; y < rows; y++)                                             \
      for (int x = 0; x < n; x++)                                              \
        if (condition)                                                         \
          out[y * n + x] = in[y / 2 * width + column(x)];                      \
  }                                                                            \
  __attribute__((optnone)) static void try_##name(int n) {                     \
    int first = column(0), width = column(n - 1) - first + 1;                  \
    const type *places[] = {(type *)start,                                     \
                            (type *)(start + BYTES) - ROWS / 2 * width};       \
    for (int i = 0; i < 2; i++) {                                              \
      memset(output, 0, sizeof output);                                        \
      name(ROWS, n, width, places[i] - first, (type *)output + i, wanted);     \
      unsigned hash = 0;                                                       \
      for (size_t b = 0; b < sizeof output; b++)                               \
        hash = hash * 31 + output[b];                                          \
      printf("%u\n", hash);                                                    \
    }                                                                          \
  }
#define HALF(x) ((x) / 2)
#define TWO_THIRDS(x) ((2 * (x) + 1) / 3)
#define BELOW_ZERO(x) (((x) - 21) >> 2)
#define FAR_APART(x) (((x) + 70) / 100 + 5)
ENLARGE(bytes, uint8_t, HALF, 1)
ENLARGE(shorts, int16_t, BELOW_ZERO, 1)
ENLARGE(floats, float, TWO_THIRDS, mask[y * n + x])
ENLARGE(longs, int64_t, FAR_APART, mask[y * n + x])

__attribute__((optnone)) int main(void) {
  start = (char *)mmap(NULL, BYTES + 2 * PAGE, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) +
          PAGE;
  mprotect(start, BYTES, PROT_READ | PROT_WRITE);
  for (int i = 0; i < BYTES; i++)
    start[i] = (char)(i * 7 % 113);
  for (int i = 0; i < ROWS * LONGEST; i++)
    wanted[i] = i % 67 < 25 && i % 5;
  for (int n = 1; n < LONGEST; n += 3) {
    try_bytes(n);
    try_shorts(n);
    try_floats(n);
    try_longs(n);
  }
}
