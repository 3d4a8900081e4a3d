// RUN: %compare %s -O2 -march=icelake-server
// REQUIRES: avx512f

/* LLVM 22 may fold a masked load into an operation with the same mask, and then
 * unfold it without one. */
#include <stdio.h>
#include <sys/mman.h>

enum { SIDE = 32, CELLS = SIDE * SIDE * SIDE, GUARD = 1 << 16 };

__attribute__((noinline)) void convolve(int planes, int n, int m,
                                        float (*in)[n][m],
                                        float (*out)[planes][n],
                                        float (*weights)[3][3]) {
  for (int c = 0; c < planes; c++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) {
        float sum = 0;
        for (int p = 0; p < 3; p++)
          for (int q = 0; q < 3; q++)
            if (i + p - 1 >= 0 && i + p - 1 < n && j + q - 1 >= 0 &&
                j + q - 1 < m)
              sum -= in[c][i + p - 1][j + q - 1] * weights[c + 2 - q][p][q];
        out[j][c][i] = sum > 0 ? sum : 0;
      }
}

int main(void) {
  static float out[CELLS], weights[CELLS];
  char *pages = mmap(NULL, sizeof out + 2 * (size_t)GUARD, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  float *in = (float *)(pages + GUARD);
  if (pages == MAP_FAILED || mprotect(in, sizeof out, PROT_READ | PROT_WRITE))
    return 1;
  for (int i = 0; i < CELLS; i++)
    in[i] = i % 37, weights[i] = i % 5 - 3;
  convolve(SIDE, SIDE, SIDE, (void *)in, (void *)out, (void *)weights);
  for (int i = 0; i < CELLS; i++)
    printf("%a\n", out[i]);
}
