/* 2x2 max pooling, then per-channel instance normalisation, on a channels-last
 * image. */
#include "harness.h"
#include <math.h>

/* The input is 2h x 2w, the output h x w. */
KERNEL void pool_and_normalise(int h, int w, int channels, const float *in,
                               const float *gain, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int c = 0; c < channels; c++) {
        float best = -INFINITY;
        for (int dy = 0; dy < 2; dy++)
          for (int dx = 0; dx < 2; dx++)
            best = fmaxf(
                best, in[((2 * y + dy) * 2 * w + 2 * x + dx) * channels + c]);
        out[(y * w + x) * channels + c] = best;
      }

  int pixels = h * w;
  for (int c = 0; c < channels; c++) {
    float mean = 0, var = 0;
    for (int p = 0; p < pixels; p++)
      mean += out[p * channels + c];
    mean /= pixels;
    for (int p = 0; p < pixels; p++) {
      float d = out[p * channels + c] - mean;
      var += d * d;
    }
    float scale = gain[c] / sqrtf(var / pixels + 1e-5f);
    for (int p = 0; p < pixels; p++)
      out[p * channels + c] = (out[p * channels + c] - mean) * scale;
  }
}

int main(int argc, char **argv) {
  int h = pick_size(argc, argv, 8, 59, 112),
      w = pick_size(argc, argv, 8, 61, 112);
  int channels = pick_size(argc, argv, 32, 67, 96);
  int reps = pick_size(argc, argv, 15000, 100, 80);
  size_t outputs = (size_t)h * w * channels;
  float *in = allocate(4 * outputs, sizeof *in),
        *out = allocate(outputs, sizeof *out);
  float *gain = allocate(channels, sizeof *gain);
  for (size_t i = 0; i < 4 * outputs; i++)
    in[i] = random_unit() - 0.5;
  for (int c = 0; c < channels; c++)
    gain[c] = 0.5 + random_unit();

  double start = now();
  for (int r = 0; r < reps; r++)
    pool_and_normalise(h, w, channels, in, gain, out);
  report_time(now() - start);

  report_hash(out, outputs * sizeof *out);
  free(in);
  free(out);
  free(gain);
  return 0;
}
