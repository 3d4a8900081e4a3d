/* A depthwise convolution with zero padding, bias and ReLU6, on channels-last
 * tensors, as in a reference inference engine. */
#include "harness.h"

typedef struct {
  int height, width, channels;
  int kernel, stride, pad;
} ConvParams;

static int output_size(const ConvParams *p, int input) {
  return (input + 2 * p->pad - p->kernel) / p->stride + 1;
}

KERNEL void depthwise_conv(const ConvParams *p, int batch, const float *input,
                           const float *filter, const float *bias,
                           float *output) {
  const int H = p->height, W = p->width, C = p->channels, K = p->kernel;
  const int OH = output_size(p, H), OW = output_size(p, W);
  for (int b = 0; b < batch; ++b)
    for (int oy = 0; oy < OH; ++oy)
      for (int ox = 0; ox < OW; ++ox)
        for (int c = 0; c < C; ++c) {
          float total = 0.f;
          for (int ky = 0; ky < K; ++ky)
            for (int kx = 0; kx < K; ++kx) {
              const int iy = oy * p->stride - p->pad + ky;
              const int ix = ox * p->stride - p->pad + kx;
              if (iy >= 0 && iy < H && ix >= 0 && ix < W)
                total += input[((b * H + iy) * W + ix) * C + c] *
                         filter[(ky * K + kx) * C + c];
            }
          total += bias[c];
          total = total < 0.f ? 0.f : total;
          output[((b * OH + oy) * OW + ox) * C + c] = total > 6.f ? 6.f : total;
        }
}

int main(int argc, char **argv) {
  ConvParams p;
  p.height = p.width = pick_size(argc, argv, 7, 37, 56);
  p.channels = pick_size(argc, argv, 32, 83, 144);
  p.kernel = pick_size(argc, argv, 3, 5, 3);
  p.stride = pick_size(argc, argv, 1, 2, 1);
  p.pad = p.kernel / 2;
  int batch = pick_size(argc, argv, 1, 7, 16);
  int reps = pick_size(argc, argv, 2000, 11, 6);
  size_t count = (size_t)batch * p.height * p.width * p.channels;
  float *input = random_floats(count), *bias = random_floats(p.channels);
  float *filter = random_floats((size_t)p.kernel * p.kernel * p.channels);
  float *output = allocate(count, sizeof *output);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    depthwise_conv(&p, batch, input, filter, bias, output);
  report_time(now() - start);

  report_hash(output, count * sizeof *output);
  free(input);
  free(bias);
  free(filter);
  free(output);
  return 0;
}
