// Causal multi-head attention: scores, softmax and the weighted sum of values,
// one query at a time.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

using Tensor = std::vector<float>;

// q, k, v and out are [heads][length][dim]; probs is [length][length].
KERNEL void attention(const Tensor &q, const Tensor &k, const Tensor &v,
                      Tensor &probs, Tensor &out, int heads, int length,
                      int dim) {
  const float scale = 1.0f / std::sqrt(float(dim));
  for (int h = 0; h < heads; ++h) {
    const int base = h * length * dim;
    for (int i = 0; i < length; ++i) {
      float top = -1e30f;
      for (int j = 0; j <= i; ++j) {
        float dot = 0.0f;
        for (int d = 0; d < dim; ++d)
          dot += q[base + i * dim + d] * k[base + j * dim + d];
        probs[i * length + j] = dot * scale;
        top = std::max(top, dot * scale);
      }
      float total = 0.0f;
      for (int j = 0; j <= i; ++j) {
        probs[i * length + j] = std::exp(probs[i * length + j] - top);
        total += probs[i * length + j];
      }
      for (int d = 0; d < dim; ++d) {
        float acc = 0.0f;
        for (int j = 0; j <= i; ++j)
          acc += probs[i * length + j] * v[base + j * dim + d];
        out[base + i * dim + d] = acc / total;
      }
    }
  }
}

int main(int argc, char **argv) {
  int heads = pick_size(argc, argv, 2, 5, 8);
  int length = pick_size(argc, argv, 32, 457, 1280);
  int dim = pick_size(argc, argv, 16, 61, 64);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  size_t count = size_t(heads) * length * dim;
  Tensor q(count), k(count), v(count), out(count),
      probs(size_t(length) * length);
  for (Tensor *t : {&q, &k, &v})
    for (float &x : *t)
      x = 2 * random_unit() - 1;

  double start = now();
  for (int r = 0; r < reps; ++r)
    attention(q, k, v, probs, out, heads, length, dim);
  report_time(now() - start);

  report_hash(probs.data(), probs.size() * sizeof(float));
  report_hash(out.data(), out.size() * sizeof(float));
  return 0;
}
