// RUN: %agree %s

/* By default libm calls write errno: the last failing call in source order
   decides its value, and a call that the source skips must not be made. */
#include "harness.h"
#include <errno.h>
#include <math.h>

enum { N = 70 };

KERNEL void logarithms(int n, double out[restrict N][N],
                       double in[restrict N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[i][j] = log(in[i][j]);
}

KERNEL void two_passes(int n, double out[restrict N][N],
                       double in[restrict N][N]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j] = sqrt(in[i][j]);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j] += exp(in[i][j]);
}

KERNEL void guarded_roots(int n, double out[restrict N][N],
                          double in[restrict N][N]) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[i][j] = in[i][j] > 0 ? sqrt(in[i][j]) + log(in[i][j]) : 0;
}

int main(void) {
  static double in[N][N], out[N][N];
  void (*volatile kernels[])(int, double[N][N], double[N][N]) = {
      logarithms, two_passes, guarded_roots};
  for (int t = 0; t < 6; t++) {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        in[i][j] = random_unit() + 0.5;
    if (t >= 3)
      in[60][2] = -1, in[3][50] = 0, in[1][1] = 1000;
    errno = 0;
    kernels[t % 3](N, out, in);
    printf("errno %s\n", errno == EDOM     ? "EDOM"
                         : errno == ERANGE ? "ERANGE"
                         : errno           ? "?"
                                           : "0");
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        out[i][j] = isnan(out[i][j]) ? -7 : out[i][j];
    report_hash(out, sizeof out);
  }
  return 0;
}
