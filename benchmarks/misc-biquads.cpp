// A biquad filter on every channel of a planar recording, with state kept
// between calls.
#include "harness.h"
#include <vector>

struct Biquad {
  float b0, b1, b2, a1, a2;
  float z1, z2;
};

KERNEL void equalize(Biquad *filters, int channels, int samples,
                     const float *in, float *out) {
  for (int c = 0; c < channels; ++c) {
    Biquad f = filters[c];
    for (int n = 0; n < samples; ++n) {
      const float x = in[c * samples + n];
      const float y = f.b0 * x + f.z1;
      f.z1 = f.b1 * x - f.a1 * y + f.z2;
      f.z2 = f.b2 * x - f.a2 * y;
      out[c * samples + n] = y;
    }
    filters[c].z1 = f.z1;
    filters[c].z2 = f.z2;
  }
}

int main(int argc, char **argv) {
  int channels = pick_size(argc, argv, 8, 37, 64),
      samples = pick_size(argc, argv, 128, 4999, 48000);
  int reps = pick_size(argc, argv, 20000, 40, 30);
  std::vector<Biquad> filters(channels);
  for (Biquad &f : filters)
    f = {0.2f, 0.4f, 0.2f, float(-random_unit()), 0.3f, 0, 0};
  std::vector<float> in(channels * samples), out(in.size());
  for (float &value : in)
    value = random_unit() - 0.5;

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    equalize(filters.data(), channels, samples, in.data(), out.data());
  report_time(now() - start);

  report_hash(out.data(), out.size() * sizeof(float));
  return 0;
}
