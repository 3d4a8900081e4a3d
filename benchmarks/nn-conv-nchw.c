/* A 2-D convolution layer in NCHW layout with zero padding and a run-time
 * kernel size. */
#include "harness.h"

KERNEL void conv2d(int batch, int cin, int cout, int h, int w, int ks,
                   const float *in, const float *weight, const float *bias,
                   float *out) {
  int pad = ks / 2;
  for (int n = 0; n < batch; n++)
    for (int oc = 0; oc < cout; oc++)
      for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) {
          float acc = bias[oc];
          for (int ic = 0; ic < cin; ic++)
            for (int ky = 0; ky < ks; ky++)
              for (int kx = 0; kx < ks; kx++) {
                int iy = y + ky - pad, ix = x + kx - pad;
                if (iy >= 0 && iy < h && ix >= 0 && ix < w)
                  acc += in[((n * cin + ic) * h + iy) * w + ix] *
                         weight[((oc * cin + ic) * ks + ky) * ks + kx];
              }
          out[((n * cout + oc) * h + y) * w + x] = acc;
        }
}

static float *random_tensor(size_t count) {
  float *t = allocate(count, sizeof *t);
  for (size_t i = 0; i < count; i++)
    t[i] = random_unit() - 0.5;
  return t;
}

int main(int argc, char **argv) {
  int batch = pick_size(argc, argv, 1, 2, 4);
  int cin = pick_size(argc, argv, 8, 23, 64),
      cout = pick_size(argc, argv, 8, 37, 64);
  int h = pick_size(argc, argv, 12, 53, 56),
      w = pick_size(argc, argv, 16, 59, 64);
  int ks = 3, reps = pick_size(argc, argv, 400, 1, 1);
  size_t outputs = (size_t)batch * cout * h * w;
  float *in = random_tensor((size_t)batch * cin * h * w);
  float *weight = random_tensor((size_t)cout * cin * ks * ks);
  float *bias = random_tensor(cout);
  float *out = allocate(outputs, sizeof *out);

  double start = now();
  for (int r = 0; r < reps; r++)
    conv2d(batch, cin, cout, h, w, ks, in, weight, bias, out);
  report_time(now() - start);

  report_hash(out, outputs * sizeof *out);
  free(in);
  free(weight);
  free(bias);
  free(out);
  return 0;
}
