// Loops over pixels and their interleaved channels become one, if they can.
// RUN: %compare %s -I%S/Inputs -mllvm -polly-codegen-emit-rtc-print 2>&1 \
// RUN:   | FileCheck %s
#include "data.h"

#define EACH_SAMPLE(border)                                                    \
  for (int y = border; y < h - border; y++)                                    \
    for (int x = border; x < w - border; x++)                                  \
      for (int c = 0; c < ch; c++)
#define AT(y, x) (((y) * w + (x)) * ch + c)

// CHECK-DAG: channels.c:[[@LINE+2]]:{{.*}} optimized: order {{[^.]*}}_
KERNEL void blur(int h, int w, int ch, int r, const float *in, float *out) {
  EACH_SAMPLE(r) {
    float sum = 0;
    for (int j = -r; j <= r; j++)
      for (int i = -r; i <= r; i++)
        sum += in[AT(y + j, x + i)];
    out[AT(y, x)] = sum;
  }
}

struct image {
  int channels;
  float *data;
};

KERNEL void pick_rows(int h, int w, const int *rows, const struct image *from,
                      struct image *to) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int c = 0; c < to->channels; c++)
        to->data[(y * w + x) * to->channels + c] =
            3 * from->data[((rows[y] & 31) * w + x) * from->channels + c];
}

KERNEL void weighted(int h, int w, int ch, const float *gain, float *out) {
  EACH_SAMPLE(0) out[AT(y, x)] *= gain[c];
}

KERNEL void ramp(int h, int w, int ch, float *out) {
  EACH_SAMPLE(0) out[AT(y, x)] += x;
}

KERNEL void running(int h, int w, int ch, float *out) {
  EACH_SAMPLE(1) out[AT(y, x)] += 0.5f * out[AT(y, x - 1)];
}

KERNEL void masked(int h, int w, int ch, float *out) {
  EACH_SAMPLE(0) if (c != 2) out[AT(y, x)] *= 3;
}

KERNEL void reloaded(int h, int w, int ch, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float first = out[y * w * ch];
      for (int c = 0; c < ch; c++)
        out[AT(y, x)] += first;
    }
}

// CHECK: blur: new code
// CHECK: blur: new code
// CHECK: pick_rows: new code
// CHECK: pick_rows: new code
// CHECK: weighted: new code
// CHECK: ramp: new code
// CHECK: running: new code
// CHECK: masked: new code
int main(void) {
  struct image three = {3, F[0]}, four = {4, F[0]}, to = {3, F[1]};
  TRY(blur(20, 37, 3, 2, F[0], F[1]));
  TRY(blur(9, 5, 1, 2, F[0], F[1]));
  TRY(blur(9, 4, 3, 2, F[0], F[1]));
  TRY(pick_rows(20, 37, N[0], &three, &to));
  TRY(pick_rows(20, 37, N[0], &four, &to));
  TRY(weighted(20, 37, 3, F[0], F[1]));
  TRY(ramp(20, 37, 3, F[1]));
  TRY(running(20, 37, 3, F[1]));
  TRY(masked(20, 37, 4, F[1]));
  TRY(reloaded(20, 37, 3, F[1]));
}
