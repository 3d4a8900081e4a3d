/* The autocorrelation of each frame of a recording, as in linear prediction. */
#include "harness.h"

KERNEL void autocorrelate(const float *signal, unsigned frames,
                          unsigned frame_length, unsigned lags,
                          double *result) {
  for (unsigned f = 0; f < frames; f++) {
    for (unsigned lag = 0; lag < lags; lag++) {
      double sum = 0.0;
      for (unsigned i = lag; i < frame_length; i++)
        sum += (double)signal[i] * signal[i - lag];
      *result++ = sum;
    }
    signal += frame_length;
  }
}

int main(int argc, char **argv) {
  unsigned frames = pick_size(argc, argv, 2, 311, 2500),
           length = pick_size(argc, argv, 256, 1153, 4096),
           lags = pick_size(argc, argv, 12, 47, 33);
  int reps = pick_size(argc, argv, 10000, 1, 1);
  float *signal = random_floats((size_t)frames * length);
  double *result = allocate((size_t)frames * lags, sizeof *result);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    autocorrelate(signal, frames, length, lags, result);
  report_time(now() - start);

  report_hash(result, (size_t)frames * lags * sizeof *result);
  free(signal);
  free(result);
  return 0;
}
