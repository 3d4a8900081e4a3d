// RUN: %agree %s | FileCheck %s
// CHECK: forced: transpose_float: new code

/* A copy keeps a signalling NaN's payload, a pointer's target and a structure's
   every member, whatever registers it passes through. */
#include "harness.h"

enum { N = 53 };
typedef float quad __attribute__((vector_size(16)));
typedef const int *pointer;
typedef unsigned _BitInt(24) triple;
typedef struct {
  char r, g, b;
} pixel;
typedef struct {
  float x;
  int id;
  double y;
} particle;

#define TRANSPOSE(type)                                                        \
  KERNEL void transpose_##type(int n, type out[n][n], type in[n][n]) {         \
    for (int i = 0; i < n; i++)                                                \
      for (int j = 0; j < n; j++)                                              \
        out[j][i] = in[i][j];                                                  \
  }
TRANSPOSE(float)
TRANSPOSE(double)
TRANSPOSE(quad)
TRANSPOSE(pixel)
TRANSPOSE(particle)
TRANSPOSE(pointer)
TRANSPOSE(triple)

#define CHECK(type)                                                            \
  transpose_##type(n, out, in);                                                \
  report_hash(out, sizeof(type) * N * N)

int main(void) {
  volatile int n = N;
  uint32_t *words = allocate(4 * N * N, sizeof *words);
  for (int i = 0; i < 4 * N * N; i++)
    words[i] = random_u32() | (i % 3 ? 0x7ff00001 : 0x7f800001);
  void *in = words, *out = allocate(4 * N * N, sizeof *words);
  CHECK(float);
  CHECK(double);
  CHECK(quad);
  CHECK(pixel);
  CHECK(particle);

  static pointer from[N][N], to[N][N];
  static triple narrow[N][N], turned[N][N];
  for (int i = 0; i < N * N; i++) {
    from[i / N][i % N] = (pointer)&words[i];
    narrow[i / N][i % N] = (triple)words[i];
  }
  transpose_pointer(n, to, from);
  transpose_triple(n, turned, narrow);
  for (int i = 0; i < N * N; i++)
    ((int *)out)[i] = *to[i / N][i % N] ^ (int)turned[i / N][i % N];
  report_hash(out, sizeof(int) * N * N);
  return 0;
}
