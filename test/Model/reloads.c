// LLVM leaves a loop scalar if it must load a size or pointer in each iteration,
// so even the source's own order gains.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-process-unprofitable=0 \
// RUN:   -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=" code"
#include "data.h"

struct image {
  int width, height;
  uint8_t *pixels;
};

KERNEL void blend(const struct image *a, struct image *out) {
  for (int y = 0; y < out->height; y++)
    for (int x = 0; x < out->width; x++)
      out->pixels[y * out->width + x] += a->pixels[y * a->width + x] >> 2;
}

KERNEL void invert(int n, uint8_t **in, uint8_t **out) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      out[y][x] = 255 - in[y][x];
}

KERNEL void fade(struct image *a) {
  for (int i = 0; i < a->width * a->height; i++)
    a->pixels[i] = (a->pixels[i] * 3 + 9) >> 2;
}

int main(void) {
  struct image a = {190, 190, B[0]}, b = {180, 180, B[1]};
  uint8_t *in[190], *out[190];
  for (int i = 0; i < 190; i++)
    in[i] = B[0] + 190 * i, out[i] = B[1] + 190 * i;
  // CHECK: blend: new code
  TRY(blend(&a, &b));
  // CHECK: invert: new code
  TRY(invert(190, in, out));
  // CHECK: fade: new code
  TRY(fade(&a));
}
