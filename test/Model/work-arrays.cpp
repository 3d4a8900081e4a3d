// Memory that an iteration allocates and frees is allocated once.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s
// RUN: %pollycxx %force -I%S/Inputs -c %s -o %t -Rpass-missed=polly 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DECLINED
#include "data.h"
#include <errno.h>
#include <malloc.h>
#include <vector>

KERNEL void copied(int steps, int n, float *u) {
  for (int t = 0; t < steps; t++) {
    float *old = (float *)malloc(sizeof(float) * n * n);
    if (!old)
      abort();
    memcpy(old, u, sizeof(float) * n * n);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] = 0.5f * (old[i * n + j - 1] + old[(i + 1) * n + j]);
    free(old);
  }
}

KERNEL void layers(int batch, int n, int m, const float *x, const float *w,
                   float *y) {
  for (int b = 0; b < batch; b++) {
    std::vector<float> hidden(n), sums(m);
    for (int k = 0; k < n; k++)
      hidden[k] = x[b * n + k] * x[b * n + k];
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        sums[j] += w[j * n + k] * hidden[k];
    for (int j = 0; j < m; j++)
      y[b * m + j] = sums[j] * 0.5f;
  }
}

// DECLINED: work-arrays.cpp:[[@LINE+4]]:{{.*}} calls 'malloc'
KERNEL void carried(int steps, int n, float *u) {
  float *now = (float *)calloc(n, sizeof(float));
  for (int t = 0; t < steps; t++) {
    float *next = (float *)malloc(sizeof(float) * n);
    for (int i = 0; i < n; i++)
      next[i] = now[n - 1 - i] + u[i];
    free(now);
    now = next;
  }
  memcpy(u, now, sizeof(float) * n);
  free(now);
}

// DECLINED: work-arrays.cpp:[[@LINE+4]]:{{.*}} memory that is used after it
KERNEL float kept(int steps, int n, const float *u) {
  float *last = NULL;
  for (int t = 0; t < steps; t++) {
    last = (float *)malloc(sizeof(float) * n);
    for (int i = 0; i < n; i++)
      last[i] = u[t * n + i] * 3;
  }
  return last[n / 2];
}

KERNEL void chosen(int steps, int n, bool own, float *other, float *u) {
  for (int t = 0; t < steps; t++) {
    float *work = (float *)malloc(sizeof(float) * (n + 1));
    float *next = own ? work + 1 : other;
    for (int j = 0; j <= n; j++)
      work[j] = u[t * n + j];
    for (int j = 0; j < n; j++)
      next[j] += work[j] * 0.5f;
    for (int j = 0; j < n; j++)
      u[t * n + j] = work[j];
    free(work);
  }
}

KERNEL void unasked(int n, long cells, const float *x, float *u) {
  for (int t = 0; t < n; t++) {
    if (x[t] > 1e30f) {
      float *work = (float *)malloc(sizeof(float) * cells);
      for (int j = 0; j < n; j++)
        work[j] = x[j] + 1;
      for (int j = 0; j < n; j++)
        u[j] += work[n - 1 - j];
      free(work);
    }
    for (int j = 0; j < n; j++)
      u[j * n + t] += x[j];
  }
}

// CHECK: copied: new code
// CHECK: layers: new code
// CHECK: layers: original code
int main() {
  TRY(copied(5, 61, F[0]));
  TRY(layers(53, 37, 29, F[0], F[1], F[2]));
  TRY(layers(53, 37, 29, F[0], F[1], F[1]));
  TRY(layers(53, 1, 1, F[0], F[1], F[2]));
  TRY(layers(53, 0, 29, F[0], F[1], F[2]));
  TRY(carried(5, 61, F[0]));
  TRY(F[1][0] = kept(3, 61, F[0]));
  TRY(chosen(5, 61, true, F[0], F[1]));
  TRY(errno = 0, unasked(37, -5, F[0], F[1]), N[0][0] = errno);
  // Neither way out of the new code leaks. Large blocks are mapped.
  mallopt(M_MMAP_THRESHOLD, 4096);
  mallopt(M_TOP_PAD, 0);
  malloc_trim(0);
  TRY(layers(2, 19000, 2, F[0], F[1], F[2]));
  TRY(layers(2, 19000, 2, F[0], F[1], F[1]));
  printf("%zu\n", mallinfo2().hblks);
}
