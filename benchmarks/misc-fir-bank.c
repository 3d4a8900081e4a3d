/* A bank of FIR filters run over one stream of 16-bit samples, starting from
 * silence. */
#include "harness.h"

KERNEL void filter_bank(unsigned bands, unsigned taps, unsigned length,
                        const float *coef, const int16_t *pcm, float *out) {
  for (unsigned b = 0; b < bands; b++)
    for (unsigned n = 0; n < length; n++) {
      float acc = 0.0f;
      for (unsigned k = 0; k < taps && k <= n; k++)
        acc += coef[b * taps + k] * pcm[n - k];
      out[b * length + n] = acc * (1.0f / 32768);
    }
}

int main(int argc, char **argv) {
  unsigned bands = pick_size(argc, argv, 8, 13, 32);
  unsigned taps = pick_size(argc, argv, 16, 101, 128);
  unsigned length = pick_size(argc, argv, 48, 48017, 240000);
  int reps = pick_size(argc, argv, 15000, 1, 1);
  float *coef = allocate(bands * taps, sizeof *coef);
  int16_t *pcm = allocate(length, sizeof *pcm);
  float *out = allocate((size_t)bands * length, sizeof *out);
  for (unsigned i = 0; i < bands * taps; i++)
    coef[i] = (random_unit() - 0.5) / taps;
  for (unsigned i = 0; i < length; i++)
    pcm[i] = (int)(random_u32() >> 16) - 32768;

  double start = now();
  for (int r = 0; r < reps; r++)
    filter_bank(bands, taps, length, coef, pcm, out);
  report_time(now() - start);

  report_hash(out, (size_t)bands * length * sizeof *out);
  free(coef);
  free(pcm);
  free(out);
  return 0;
}
