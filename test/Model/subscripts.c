// Each way to spell a subscript is modelled, and passes the check.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code{{.*[^12]$}}"
#include "data.h"

// CHECK: polly: walking: new code
KERNEL void walking(int n, int m, int k, const float *a, const float *b,
                    float *c) {
  for (int i = 0; i < n; i++, a += k)
    for (int j = 0; j < m; j++) {
      const float *p = a, *q = b + j;
      float sum = 0;
      for (int l = k; l--; q += m)
        sum += *p++ * *q;
      *c++ = sum;
    }
}

// CHECK: polly: running_index: new code
KERNEL void running_index(int n, int m, const float *a, float *c) {
  int k = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[j * n + i] = a[k++];
}

// CHECK: polly: narrow: new code
KERNEL void narrow(uint8_t n, uint16_t m, const float *a, float *c) {
  for (uint8_t i = 0; i < n; i++)
    for (uint16_t j = 0; j < m; j++)
      c[j * n + i] = a[i * m + j];
}

// CHECK: polly: ghost_cells: new code
KERNEL void ghost_cells(unsigned n, unsigned m, double *a) {
  for (unsigned i = 1; i <= n; i++)
    for (unsigned j = 1; j <= m; j++)
      a[i * (m + 2) + j] = a[(i - 1) * (m + 2) + j] + a[i * (m + 2) + j + 1];
}

// CHECK: polly: cropped: new code
KERNEL void cropped(int w, int h, int b, const float *a, float *out) {
  for (int y = b; y < h - b; y++)
    for (int x = b; x < w - b; x++)
      out[(y - b) * (w - 2 * b) + x - b] = a[y * w + x];
}

// CHECK: polly: shrunken: new code
KERNEL void shrunken(int w, int h, int k, const float *a, float *out) {
  int ow = w - k + 1, oh = h - k + 1;
  for (int c = 0; c < k; c++)
    for (int y = oh - 1; y >= 0; y--)
      for (int x = 0; x < ow; x++)
        out[(c * oh + y) * ow + x] += a[(y + c) * w + x];
}

// CHECK: polly: last_column: new code
KERNEL void last_column(int n, double *a) {
  for (int i = 0; i < n; i++) {
    a[i * n + n - 1] = a[i * n + i];
    for (int j = 0; j < n; j++)
      a[i * n + n - 1 - j] += a[i * n + j];
  }
}

// CHECK: polly: fixed_rows: new code
KERNEL void fixed_rows(int n, double *a) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i * 100 + 99 - j] = a[(i - 1) * 100 + j - 1] + a[i * 101];
}

// CHECK: polly: pixels: new code
KERNEL void pixels(int h, int w, const uint8_t *a, uint8_t *b) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int c = 0; c < 3; c++)
        b[(x * h + y) * 3 + c] = a[(y * w + x) * 3 + 2 - c];
}

struct record {
  double weight;
  int count;
  char tag, flag;
};

// CHECK: polly: records: new code
KERNEL void records(int n, struct record *r) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) {
      r[i * n + j].weight += r[i * n + j].tag;
      r[i * n + j].flag = (char)r[(i - 1) * n + j].count;
    }
}

// CHECK: polly: dilated: new code
KERNEL void dilated(int h, int w, int k, int step, int gap, int pitch,
                    const float *in, const float *taps, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        for (int q = 0; q < k; q++)
          sum += in[(y * step + p * gap) * pitch + x * step + q * gap] *
                 taps[p * k + q];
      out[y * w + x] = sum;
    }
}

// CHECK: polly: two_strides: new code
// CHECK: polly: two_strides: new code
KERNEL void two_strides(long n, long down, long across, int *a) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i * down + j * across] += a[(i - 1) * down + j * across];
}

// CHECK: polly: periodic: new code
KERNEL void periodic(int n, const double *a, double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] = a[(i + 1) % n * n + j] + a[i * n + (j + n - 1) % n];
}

// CHECK: polly: torus: new code
KERNEL void torus(int n, int r, const int *a, int *b) {
  for (int i = 0; i < n; i++)
    for (int d = -r; d <= r; d++)
      b[i] += a[(i + d + n) % n] - a[(i - 1) & (n - 1)];
}

// CHECK: polly: clamped: new code
KERNEL void clamped(int n, int r, const int *a, int *b) {
  for (int i = 0; i < n; i++)
    for (int k = -r; k <= r; k++)
      b[i] += a[i + k < 0 ? 0 : i + k >= n ? n - 1 : i + k];
}

// CHECK: polly: five_deep: new code
KERNEL void five_deep(size_t n, size_t m, size_t offset, const int *a, int *b) {
  for (size_t p = 0; p < n; p++)
    for (size_t q = 0; q < m; q++)
      for (size_t r = 0; r < n; r++)
        for (size_t s = 0; s < m; s++)
          for (size_t t = 0; t < n; t++)
            b[offset + (((t * m + s) * n + r) * m + q) * n + p] =
                a[(((p * m + q) * n + r) * m + s) * n + t];
}

int main(void) {
  TRY(walking(19, 23, 17, F[0], F[1], F[2]));
  TRY(running_index(33, 21, F[0], F[1]));
  TRY(narrow(200, 37, F[0], F[1]));
  TRY(ghost_cells(30, 41, D[0]));
  TRY(cropped(40, 30, 3, F[0], F[1]));
  TRY(shrunken(40, 30, 5, F[0], F[1]));
  TRY(last_column(37, D[0]));
  TRY(fixed_rows(90, D[0]));
  TRY(pixels(35, 18, B[0], B[1]));
  TRY(records(29, (struct record *)memset(D[0], 3, sizeof D[0])));
  TRY(dilated(13, 18, 3, 2, 3, 50, F[0], F[1], F[2]));
  TRY(two_strides(20, 45, 2, N[0]));
  TRY(two_strides(20, 2, 45, N[0]));
  TRY(periodic(27, D[0], D[1]));
  TRY(torus(32, 5, N[0], N[1]));
  TRY(clamped(50, 4, N[0], N[1]));
  TRY(five_deep(4, 7, 11, N[0], N[1]));
}
