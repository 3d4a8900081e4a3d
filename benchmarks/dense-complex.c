/* Beamforming: the complex product Y = W^H * X of steering weights and antenna
 * samples. */
#include "harness.h"
#include <complex.h>

KERNEL void beamform(int beams, int antennas, int samples,
                     const float complex *w, const float complex *x,
                     float complex *y) {
  for (int b = 0; b < beams; b++) {
    for (int s = 0; s < samples; s++) {
      float complex acc = 0;
      for (int a = 0; a < antennas; a++)
        acc += conjf(w[a * beams + b]) * x[a * samples + s];
      y[b * samples + s] = acc;
    }
  }
}

static float complex *random_signal(size_t count) {
  float complex *z = allocate(count, sizeof *z);
  for (size_t i = 0; i < count; i++) {
    float re = random_unit() - 0.5;
    float im = random_unit() - 0.5;
    z[i] = re + im * I;
  }
  return z;
}

int main(int argc, char **argv) {
  int beams = pick_size(argc, argv, 12, 211, 256);
  int antennas = pick_size(argc, argv, 16, 193, 400);
  int samples = pick_size(argc, argv, 48, 1009, 2500);
  int reps = pick_size(argc, argv, 5000, 1, 1);
  float complex *w = random_signal((size_t)antennas * beams);
  float complex *x = random_signal((size_t)antennas * samples);
  float complex *y = allocate((size_t)beams * samples, sizeof *y);

  double start = now();
  for (int r = 0; r < reps; r++)
    beamform(beams, antennas, samples, w, x, y);
  report_time(now() - start);

  report_hash(y, (size_t)beams * samples * sizeof *y);
  free(w);
  free(x);
  free(y);
  return 0;
}
