// Variables that are carried round loops, and used after them.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"

// CHECK: polly: nearest: new code
KERNEL void nearest(int n, int m, int d, const float *x, const float *centre,
                    int *choice) {
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    int at = 0;
    for (int j = 0; j < m; j++) {
      float distance = 0;
      for (int k = 0; k < d; k++)
        distance += (x[i * d + k] - centre[j * d + k]) * x[i * d + k];
      if (distance < best)
        best = distance, at = j;
    }
    choice[i] = at;
  }
}

// CHECK: polly: delay_line: new code
KERNEL void delay_line(int n, int m, const float *in, float *out) {
  for (int i = 0; i < n; i++) {
    float last = 0, before = 1, input = 2;
    for (int j = 0; j < m; j++) {
      out[i * m + j] = 0.5f * last - 0.25f * before + input;
      input = in[i * m + j], before = last, last = out[i * m + j];
    }
  }
}

// CHECK: polly: exchange: new code
KERNEL void exchange(int n, int *a) {
  for (int i = 0; i < n; i++) {
    int p = a[i], q = i;
    for (int j = 0; j < i; j++) {
      int old = a[i * n + j];
      a[i * n + j] = a[j * n + i] + p;
      a[j * n + i] = old;
      old = p, p = q, q = old;
    }
  }
}

// Two selections in one block take the old values of each other.
// CHECK: polly: swap_if: new code
KERNEL void swap_if(int n, const int *a, int *out) {
  for (int i = 0; i < n; i++) {
    int x = 1, y = 2;
    for (int j = 0; j < n; j++)
      if (a[i * n + j] & 1) {
        int old = y;
        y = x ^ a[j * n + i], x = old;
      }
    out[i] = x * 100 + y;
  }
}

// CHECK: polly: left_behind: new code
KERNEL void left_behind(int n, int m, int *a, int *out) {
  int i = -1, j = -2, last = 3, before_last = 4;
  for (j = 0; j < m; j++)
    for (i = j; i < n; i++) {
      before_last = last;
      a[i * m + j] = last = a[i * m + j] * 3 + 1;
    }
  printf("%d %d %d %d\n", i, j, last, before_last);
  *out = last;
}

// The call keeps two regions apart, and the first hands the second a value.
// CHECK-COUNT-2: polly: handed_on: new code
KERNEL int handed_on(int n, int *a) {
  int total = 0, odd = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      total += a[i * n + j];
  printf("%d\n", n);
  for (int j = 0; j < total % 7 + 9; j++)
    for (int i = 0; i < n; i++)
      odd += (a[i * n + j] += total) & 1;
  return total + odd;
}

// CHECK: polly: local_array: new code
KERNEL void local_array(int n, int m, const float *a, float *out) {
  for (int i = 0; i < n; i++) {
    float column[64];
    for (int j = 0; j < m; j++)
      column[j] = a[j * n + i] * 2;
    for (int j = 0; j < m; j++)
      out[j * n + i] = column[m - 1 - j];
  }
}

int main(void) {
  TRY(nearest(37, 9, 13, F[0], F[1], N[0]));
  TRY(delay_line(19, 33, F[0], F[1]));
  TRY(exchange(26, N[0]));
  TRY(swap_if(25, N[0], N[1]));
  TRY(left_behind(15, 21, N[0], N[1]));
  TRY(N[1][0] = handed_on(23, N[0]));
  TRY(local_array(21, 35, F[0], F[1]));
}
