// RUN: %compare %s -march=skylake-avx512
// RUN: %compare %s -march=skylake-avx512 -mprefer-vector-width=256
// REQUIRES: avx512f

/* x86 passes these vectors in one register or in two, by an attribute of each
   function. */
#include <stdio.h>

enum { SIDE = 20, LANES = 16 };
typedef float wide __attribute__((vector_size(4 * LANES)));

float cells[SIDE][SIDE];
wide rows[SIDE][SIDE], weights;

__attribute__((noinline)) void pick(int n) {
  wide squares = weights * weights;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      cells[i][j] += squares[(i + j) % LANES];
}

__attribute__((noinline, const)) wide twice(wide x) { return x + x; }

__attribute__((noinline)) void add(int n, wide more) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      rows[i][j] = twice(rows[i][j] + more);
}

__attribute__((optnone)) int main(void) {
  for (int l = 0; l < LANES; l++)
    weights[l] = l + 1;
  pick(SIDE);
  add(SIDE, weights);
  for (int l = 0; l < LANES; l++)
    printf("%g %g\n", cells[0][l], rows[l][l][l]);
}
