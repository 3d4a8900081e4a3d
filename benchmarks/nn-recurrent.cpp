// A plain recurrent layer with a softsign, run over a batch of sequences.
#include "harness.h"
#include <cmath>
#include <vector>

struct Recurrent {
  int inputs, hidden;
  std::vector<float> wx, wh, bias;

  // x is [steps][batch][inputs]; h is [steps + 1][batch][hidden].
  KERNEL void forward(int steps, int batch, const float *x, float *h) const {
    for (int t = 0; t < steps; ++t)
      for (int b = 0; b < batch; ++b)
        for (int u = 0; u < hidden; ++u) {
          float z = bias[u];
          for (int i = 0; i < inputs; ++i)
            z += wx[u * inputs + i] * x[(t * batch + b) * inputs + i];
          for (int v = 0; v < hidden; ++v)
            z += wh[u * hidden + v] * h[(t * batch + b) * hidden + v];
          h[((t + 1) * batch + b) * hidden + u] = z / (1.0f + std::fabs(z));
        }
  }
};

int main(int argc, char **argv) {
  int steps = pick_size(argc, argv, 6, 23, 80),
      batch = pick_size(argc, argv, 4, 29, 64);
  int inputs = pick_size(argc, argv, 16, 83, 128),
      hidden = pick_size(argc, argv, 32, 173, 256);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  using Floats = std::vector<float>;
  Recurrent layer{inputs, hidden, Floats(hidden * inputs),
                  Floats(hidden * hidden), Floats(hidden)};
  Floats x(steps * batch * inputs), h((steps + 1) * batch * hidden);
  for (Floats *tensor : {&layer.wx, &layer.wh, &layer.bias, &x})
    for (float &value : *tensor)
      value = random_unit() - 0.5;

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    layer.forward(steps, batch, x.data(), h.data());
  report_time(now() - start);

  report_hash(h.data(), h.size() * sizeof(float));
  return 0;
}
