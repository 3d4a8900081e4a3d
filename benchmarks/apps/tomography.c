/* Parallel-beam filtered back-projection: a ramp filter along each view, then
 * every pixel gathers from every view with linear interpolation. */
#include "harness.h"
#include <math.h>

/* ramp has 2 * bins - 1 taps, with its centre at bins - 1. */
static void filter_views(int views, int bins, const float *ramp,
                         const float *sinogram, float *filtered) {
  for (int v = 0; v < views; v++)
    for (int i = 0; i < bins; i++) {
      float sum = 0;
      for (int j = 0; j < bins; j++)
        sum += sinogram[v * bins + j] * ramp[i - j + bins - 1];
      filtered[v * bins + i] = sum;
    }
}

static void back_project(int views, int bins, int n, const float *filtered,
                         float *image) {
  float middle = 0.5f * (n - 1), centre = 0.5f * (bins - 1);
  memset(image, 0, sizeof(float) * n * n);
  for (int v = 0; v < views; v++) {
    float angle = (float)M_PI * v / views;
    float c = cosf(angle), s = sinf(angle);
    const float *view = filtered + v * bins;
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        float t = (x - middle) * c + (y - middle) * s + centre;
        int bin = (int)floorf(t);
        if (bin >= 0 && bin < bins - 1) {
          float frac = t - bin;
          image[y * n + x] += (1 - frac) * view[bin] + frac * view[bin + 1];
        }
      }
  }
}

KERNEL void reconstruct(int views, int bins, int n, const float *ramp,
                        const float *sinogram, float *filtered, float *image) {
  filter_views(views, bins, ramp, sinogram, filtered);
  back_project(views, bins, n, filtered, image);
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 24, 241, 512);
  int bins = pick_size(argc, argv, 32, 307, 640);
  int views = pick_size(argc, argv, 18, 181, 480);
  int reps = pick_size(argc, argv, 1000, 1, 1);
  float *sinogram = random_floats((size_t)views * bins);
  float *filtered = allocate((size_t)views * bins, sizeof *filtered);
  float *image = allocate((size_t)n * n, sizeof *image);
  float *ramp = allocate(2 * bins - 1, sizeof *ramp);
  ramp[bins - 1] = 0.25f;
  for (int k = 1; k < bins; k += 2)
    ramp[bins - 1 - k] = ramp[bins - 1 + k] = -1 / (M_PI * M_PI * k * k);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    reconstruct(views, bins, n, ramp, sinogram, filtered, image);
  report_time(now() - start);

  report_hash(image, sizeof(float) * n * n);
  free(sinogram);
  free(filtered);
  free(image);
  free(ramp);
  return 0;
}
