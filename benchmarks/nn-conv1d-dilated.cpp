// A causal 1-D convolution with a run-time dilation, as in models of audio.
#include "harness.h"
#include <vector>

template <typename T>
KERNEL void causal_conv(const std::vector<T> &in, const std::vector<T> &weight,
                        std::vector<T> &out, int cin, int cout, int length,
                        int taps, int dilation) {
  for (int oc = 0; oc < cout; oc++) {
    for (int t = 0; t < length; t++) {
      T sum{};
      for (int ic = 0; ic < cin; ic++) {
        for (int k = 0; k < taps; k++) {
          const int source = t - k * dilation;
          if (source < 0)
            continue;
          sum += weight[(oc * cin + ic) * taps + k] * in[ic * length + source];
        }
      }
      out[oc * length + t] = sum;
    }
  }
}

int main(int argc, char **argv) {
  int cin = pick_size(argc, argv, 8, 31, 64),
      cout = pick_size(argc, argv, 8, 37, 64);
  int length = pick_size(argc, argv, 64, 3001, 16000),
      taps = pick_size(argc, argv, 3, 7, 5),
      dilation = pick_size(argc, argv, 2, 3, 8);
  int reps = pick_size(argc, argv, 4000, 1, 1);
  std::vector<float> in(cin * length), weight(cout * cin * taps),
      out(cout * length);
  for (auto *tensor : {&in, &weight})
    for (float &value : *tensor)
      value = random_unit() - 0.5;

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    causal_conv(in, weight, out, cin, cout, length, taps, dilation);
  report_time(now() - start);

  report_hash(out.data(), out.size() * sizeof(float));
  return 0;
}
