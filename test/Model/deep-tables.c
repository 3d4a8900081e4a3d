// Tables of tables, rows in any order, ragged rows, and rows used under a test.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=" code" \
// RUN:     --implicit-check-not="not optimized"
#include "data.h"

enum { SIDE = 30, ROWS = SIDE * SIDE };

KERNEL void smooth(int n, int steps, int ***from, int ***to) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          to[i][j][k] = (from[i - 1][j][k] + from[i + 1][j][k] +
                         from[i][j - 1][k] + from[i][j + 1][k + 1]) /
                        4;
    int ***old = from;
    from = to;
    to = old;
  }
}

KERNEL void convolve(int n, int k, int ***in, int ****weights, int ***out) {
  for (int o = 0; o < k; o++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        for (int c = 0; c < k; c++)
          for (int i = 0; i < k; i++)
            for (int j = 0; j < k; j++)
              out[o][y][x] += in[c][y + i][x + j] * weights[o][c][i][j];
}

KERNEL void triangle(int n, int **rows) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < j; k++)
        rows[i][j] ^= rows[i][k] & (rows[j][k] + 1);
}

KERNEL void paths(int n, int **d) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i][k] != 7 && d[i][k] + d[k][j] < d[i][j])
          d[i][j] = d[i][k] + d[k][j];
}

static int *rows[3][ROWS], **planes[3][SIDE], ***cubes[SIDE];

// `step` scatters the rows. Entries that `smooth` does not read may be missing.
HELPER void lay_out(int step) {
  for (int a = 0; a < 3; a++)
    for (int i = 0; i < ROWS; i++) {
      rows[a][i] = N[a] + i * step % ROWS * SIDE;
      planes[a][i / SIDE] = &rows[a][i / SIDE * SIDE];
      cubes[i / SIDE] = planes[2] + i / SIDE % 9;
    }
}

HELPER void pack(int gap) {
  for (int i = 0; i < SIDE; i++)
    rows[0][i] = i ? rows[0][i - 1] + i + gap : N[0];
}

int main(void) {
  // CHECK-COUNT-2: smooth: new code
  TRY(lay_out(1), smooth(SIDE, 3, planes[0], planes[1]));
  TRY(lay_out(7), planes[1][0] = planes[1][SIDE - 1] = NULL,
      smooth(SIDE, 1, planes[0], planes[1]));
  // CHECK-COUNT-3: smooth: original code
  TRY(lay_out(7), planes[1][4] = planes[1][9],
      smooth(SIDE, 2, planes[0], planes[1]));
  TRY(lay_out(7), planes[1][4][5] = planes[0][0][9] + SIDE - 3,
      smooth(SIDE, 1, planes[0], planes[1]));
  TRY(lay_out(1), smooth(SIDE, 1, planes[0], planes[0]));
  // CHECK: convolve: new code
  TRY(lay_out(11), convolve(20, 3, planes[0], cubes, planes[1]));
  // CHECK: convolve: original code
  TRY(lay_out(11), convolve(20, 3, planes[0], cubes, planes[2]));
  // CHECK: triangle: new code
  TRY(pack(0), triangle(SIDE, rows[0]));
  // CHECK: triangle: original code
  TRY(pack(-1), triangle(SIDE, rows[0]));
  // CHECK: paths: new code
  TRY(lay_out(7), paths(SIDE, rows[0]));
}
