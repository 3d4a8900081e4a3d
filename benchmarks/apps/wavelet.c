/* A multi-level 2-D Daubechies wavelet transform with periodic ends: along the
 * rows, then along the columns, of an ever smaller corner. */
#include "harness.h"

struct filter {
  int length;
  float low[16], high[16];
};

static void analyse(const struct filter *w, const float *in, float *out, int n,
                    int stride) {
  int half = n / 2;
  for (int i = 0; i < half; i++) {
    float smooth = 0.0f, detail = 0.0f;
    for (int k = 0; k < w->length; k++) {
      int j = 2 * i + k;
      if (j >= n)
        j -= n;
      smooth += w->low[k] * in[j * stride];
      detail += w->high[k] * in[j * stride];
    }
    out[i * stride] = smooth;
    out[(half + i) * stride] = detail;
  }
}

KERNEL void dwt2(const struct filter *w, float *image, float *work, int width,
                 int height, int levels) {
  int cols = width, rows = height;
  for (int level = 0; level < levels; level++) {
    for (int y = 0; y < rows; y++)
      analyse(w, image + y * width, work + y * width, cols, 1);
    for (int x = 0; x < cols; x++)
      analyse(w, work + x, image + x, rows, width);
    cols /= 2;
    rows /= 2;
  }
}

int main(int argc, char **argv) {
  int width = pick_size(argc, argv, 32, 1048, 3840);
  int height = pick_size(argc, argv, 32, 664, 2160);
  int levels = pick_size(argc, argv, 2, 3, 4);
  int reps = pick_size(argc, argv, 2000, 5, 3);
  struct filter db4 = {8,
                       {0.23037781f, 0.71484657f, 0.63088077f, -0.02798377f,
                        -0.18703481f, 0.03084138f, 0.03288301f, -0.01059740f},
                       {0}};
  for (int k = 0; k < db4.length; k++)
    db4.high[k] = (k % 2 ? -1.0f : 1.0f) * db4.low[db4.length - 1 - k];
  size_t pixels = (size_t)width * height;
  float *image = random_floats(pixels);
  float *work = allocate(pixels, sizeof *work);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    dwt2(&db4, image, work, width, height, levels);
  report_time(now() - start);

  report_hash(image, pixels * sizeof *image);
  free(image);
  free(work);
  return 0;
}
