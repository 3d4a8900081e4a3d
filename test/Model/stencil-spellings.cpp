// However a relaxation sweep is spelt, it gets the same plan. With the sources
// out of reach, remarks number the loops.
// RUN: %compare %s -I%S/Inputs -fdebug-prefix-map=%S=/nowhere \
// RUN:   -mllvm -polly-only-func=sweep \
// RUN:   -mllvm -polly-codegen-emit-rtc-print -Wno-vla-extension \
// RUN:   -Wno-unknown-warning-option 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark: \
// RUN:     --implicit-check-not="original code"
// CHECK: remark: nest optimized: [[PLAN:order .* jammed by [0-9]+]]
// CHECK-COUNT-11: remark: nest optimized: [[PLAN]]
// CHECK-COUNT-12: new code
#include "data.h"
#include <vector>

#define INNER(type, counter, size)                                             \
  for (type counter = 1; (counter) + 1 < (size); (counter)++)
#define STEPS for (int t = 0; t < steps; t++)
#define TIJ(type) STEPS INNER(type, i, n) INNER(type, j, m)
#define RELAX(at)                                                              \
  at(i, j) = 0.25 * (at(i - 1, j) + at(i, j - 1) + at(i, j + 1) + at(i + 1, j))
#define FLAT(i, j) u[(i) * m + (j)]

KERNEL void sweep_flat(int steps, int n, int m, double *u) {
  TIJ(int) RELAX(FLAT);
}

KERNEL void sweep_unsigned(int steps, unsigned n, unsigned m, double *u) {
  TIJ(unsigned) RELAX(FLAT);
}

KERNEL void sweep_restrict(int steps, size_t n, size_t m,
                           double *__restrict u) {
  TIJ(size_t) RELAX(FLAT);
}

KERNEL void sweep_short(int steps, short n, short m, double *u) {
  TIJ(short) RELAX(FLAT);
}

#define PITCHED(i, j) u[skip + (i) * pitch + (j)]
KERNEL void sweep_pitch(int steps, long n, long m, long pitch, long skip,
                        double *u) {
  TIJ(long) RELAX(PITCHED);
}

#define NESTED(i, j) u[i][j]
KERNEL void sweep_variable(int steps, int n, int m, void *cells) {
  auto u = (double (*)[m])cells;
  TIJ(int) RELAX(NESTED);
}

KERNEL void sweep_index(int steps, int n, int m, double *u) {
  TIJ(int) {
    int at = i * m + j;
    u[at] = 0.25 * (u[at - m] + u[at - 1] + u[at + 1] + u[at + m]);
  }
}

KERNEL void sweep_row_pointers(int steps, int n, int m, double *u) {
  STEPS INNER(int, i, n) {
    double *row = u + i * m, *above = row - m, *below = row + m;
    INNER(int, j, m)
    row[j] = 0.25 * (above[j] + row[j - 1] + row[j + 1] + below[j]);
  }
}

KERNEL void sweep_walking(int steps, int n, int m, double *u) {
  STEPS INNER(int, i, n) {
    double *at = u + i * m + 1;
    for (int j = 1; j < m - 1; j++, at++)
      *at = 0.25 * (at[-m] + at[-1] + at[1] + at[m]);
  }
}

KERNEL void sweep_carried(int steps, int n, int m, double *u) {
  STEPS INNER(int, i, n) {
    double left = FLAT(i, 0);
    INNER(int, j, m)
    FLAT(i, j) = left =
        0.25 * (FLAT(i - 1, j) + left + FLAT(i, j + 1) + FLAT(i + 1, j));
  }
}

#define HALO(i, j) u[((i) + 1) * (m + 2) + (j) + 1]
KERNEL void sweep_halo(int steps, int n, int m, double *u) {
  STEPS for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) RELAX(HALO);
}

struct Grid {
  int rows, columns;
  std::vector<double> cells;
  double &operator()(int i, int j) { return cells[i * columns + j]; }
};

KERNEL void sweep_class(int steps, Grid &u) {
  STEPS INNER(int, i, u.rows) INNER(int, j, u.columns) RELAX(u);
}

int main() {
  volatile int steps = 5, n = 43, m = 71;
  TRY(sweep_flat(steps, n, m, D[0]));
  TRY(sweep_unsigned(steps, n, m, D[0]));
  TRY(sweep_restrict(steps, n, m, D[0]));
  TRY(sweep_short(steps, n, m, D[0]));
  TRY(sweep_pitch(steps, n, m, 80, 9, D[0]));
  TRY(sweep_variable(steps, n, m, D[0]));
  TRY(sweep_index(steps, n, m, D[0]));
  TRY(sweep_row_pointers(steps, n, m, D[0]));
  TRY(sweep_walking(steps, n, m, D[0]));
  TRY(sweep_carried(steps, n, m, D[0]));
  TRY(sweep_halo(steps, n, m, D[0]));
  Grid u{n, m, {D[0], D[0] + n * m}};
  TRY(sweep_class(steps, u), memcpy(D[0], u.cells.data(), 8 * n * m));
}
