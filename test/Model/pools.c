// Several arrays in one allocation or structure are told apart.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"

// CHECK: polly: at_offsets: new code
// CHECK: polly: at_offsets: original code
KERNEL void at_offsets(int n, int m, int from, int to, double *pool) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      pool[to + j * n + i] = pool[from + i * m + j];
}

// CHECK: polly: one_after_another: new code
KERNEL void one_after_another(int n, int m, int p, double *work) {
  double *a = work, *b = a + n * p, *c = b + p * m;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++)
        c[i * m + j] += a[i * p + k] * b[k * m + j];
}

struct layers {
  double in[50][70], out[70][50];
};

// CHECK: polly: fields: new code
KERNEL void fields(int n, int m, struct layers *s) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      s->out[j][i] += s->in[i][j] + s->in[49][j];
}

// The last plane is no array of its own.
// CHECK: polly: last_plane: new code
KERNEL void last_plane(int n, double a[30][30][30]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        a[29][j][k] += a[i][j][k];
}

// Together, the nests would need rows of m to hold n + m cells.
// CHECK: polly: stacked: new code
// CHECK: polly: stacked: new code
KERNEL void stacked(int n, int m, int count, const double *w, double *cells) {
  for (int j = 0; j < m; j++)
    for (int k = 0; k < n; k++)
      cells[n + j] += w[j * n + k] * cells[k];
  for (int h = 1; h < count; h++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < m; k++)
        cells[n + h * m + j] += w[j * m + k] * cells[n + (h - 1) * m + k];
}

int main(void) {
  TRY(at_offsets(21, 33, 5, 700, D[0]));
  TRY(at_offsets(21, 33, 5, 690, D[0]));
  TRY(one_after_another(19, 23, 17, D[0]));
  TRY(fields(50, 70, (struct layers *)D[0]));
  TRY(last_plane(30, (void *)D[0]));
  TRY(stacked(37, 21, 3, D[1], D[0]));
}
