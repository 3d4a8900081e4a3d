// Sizes and pointers in memory are loaded once, by the check.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="original code"
#include "data.h"

struct matrix {
  int rows, columns, *cells;
};

// CHECK: polly: product: new code
KERNEL void product(struct matrix *c, struct matrix *a, struct matrix *b) {
  for (int i = 0; i < c->rows; i++)
    for (int j = 0; j < c->columns; j++)
      for (int k = 0; k < a->columns; k++)
        c->cells[i * c->columns + j] +=
            a->cells[i * a->columns + k] * b->cells[k * b->columns + j];
}

struct image {
  size_t width, height, pitch;
  uint8_t *bytes;
};

// CHECK: polly: smooth: new code
KERNEL void smooth(struct image *out, struct image *in) {
  for (size_t y = 1; y + 1 < in->height; y++)
    for (size_t x = 0; x < in->width; x++)
      out->bytes[y * out->pitch + x] = (in->bytes[(y - 1) * in->pitch + x] +
                                        in->bytes[(y + 1) * in->pitch + x]) /
                                       2;
}

int size, *target;
double *source;

// The second call overwrites the size in its first row.
// CHECK: polly: from_globals: new code
// CHECK: polly: from_globals: original code
KERNEL void from_globals(int *limit) {
  for (int i = 0; i < *limit; i++)
    for (int j = 0; j < size; j++)
      target[i * size + j] = (int)source[j * size + i] + 2;
}

int main(void) {
  struct matrix a = {21, 17, N[0]}, b = {17, 25, N[1]}, c = {21, 25, N[2]};
  struct matrix empty = {21, 0, NULL};
  struct image in = {45, 20, 48, B[0]}, out = {45, 20, 64, B[1]};
  TRY(product(&c, &a, &b));
  TRY(smooth(&out, &in));
  size = 30, target = N[0], source = D[0];
  TRY(from_globals(&size));
  TRY(N[0][7] = 30, from_globals(&N[0][7]));
  // Operands that the original never comes to are not loaded.
  fclose(stderr);
  TRY(product(&empty, NULL, NULL));
  TRY(product(&c, &empty, NULL));
}
