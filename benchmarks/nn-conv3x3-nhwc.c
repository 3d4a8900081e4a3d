/* A 3x3 convolution without padding on a channels-last image, with bias and
 * ReLU. */
#include "harness.h"

typedef struct {
  int height, width, channels;
  float *data;
} image;

KERNEL void conv3x3(const image *in, const float *filter, const float *bias,
                    image *out) {
  for (int y = 0; y < out->height; y++)
    for (int x = 0; x < out->width; x++)
      for (int oc = 0; oc < out->channels; oc++) {
        float acc = bias[oc];
        for (int ky = 0; ky < 3; ky++)
          for (int kx = 0; kx < 3; kx++)
            for (int ic = 0; ic < in->channels; ic++)
              acc += in->data[((y + ky) * in->width + x + kx) * in->channels +
                              ic] *
                     filter[((oc * 3 + ky) * 3 + kx) * in->channels + ic];
        out->data[(y * out->width + x) * out->channels + oc] =
            acc > 0 ? acc : 0;
      }
}

int main(int argc, char **argv) {
  int side = pick_size(argc, argv, 8, 53, 112),
      cin = pick_size(argc, argv, 8, 37, 64),
      cout = pick_size(argc, argv, 16, 43, 64);
  int reps = pick_size(argc, argv, 1500, 1, 1);
  size_t results = (size_t)side * side * cout;
  image in = {side + 2, side + 2, cin,
              random_floats((size_t)(side + 2) * (side + 2) * cin)};
  image out = {side, side, cout, allocate(results, sizeof(float))};
  float *filter = random_floats((size_t)cout * 9 * cin),
        *bias = random_floats(cout);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    conv3x3(&in, filter, bias, &out);
  report_time(now() - start);

  report_hash(out.data, results * sizeof(float));
  free(in.data);
  free(out.data);
  free(filter);
  free(bias);
  return 0;
}
