// Expectation-maximization for a mixture of Gaussians with diagonal covariance,
// as used for speaker models.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

template <typename Real> class Mixture {
public:
  Mixture(int components, int dimensions, int samples)
      : K(components), D(dimensions), N(samples), logWeight(K), mean(K * D),
        variance(K * D), resp(size_t(N) * K) {}

  void reset(const Real *x) {
    std::fill(logWeight.begin(), logWeight.end(), Real(0));
    std::copy_n(x, K * D, mean.begin());
    std::fill(variance.begin(), variance.end(), Real(0.3));
  }

  KERNEL void expectation(const Real *x) {
    for (int n = 0; n < N; ++n) {
      Real *r = &resp[size_t(n) * K];
      for (int k = 0; k < K; ++k) {
        Real distance = 0;
        for (int d = 0; d < D; ++d) {
          const Real diff = x[n * D + d] - mean[k * D + d];
          distance += diff * diff / variance[k * D + d];
        }
        r[k] = logWeight[k] - Real(0.5) * distance;
      }
      const Real top = *std::max_element(r, r + K);
      Real total = 0;
      for (int k = 0; k < K; ++k) {
        r[k] = std::exp(r[k] - top);
        total += r[k];
      }
      for (int k = 0; k < K; ++k)
        r[k] /= total;
    }
  }

  KERNEL void maximization(const Real *x) {
    for (int k = 0; k < K; ++k) {
      Real *mu = &mean[k * D], *var = &variance[k * D];
      std::fill_n(mu, D, Real(0));
      std::fill_n(var, D, Real(0));
      Real mass = 0;
      for (int n = 0; n < N; ++n) {
        const Real r = resp[size_t(n) * K + k];
        mass += r;
        for (int d = 0; d < D; ++d) {
          mu[d] += r * x[n * D + d];
          var[d] += r * x[n * D + d] * x[n * D + d];
        }
      }
      logWeight[k] = std::log(mass / N);
      for (int d = 0; d < D; ++d) {
        mu[d] /= mass;
        var[d] = std::max(var[d] / mass - mu[d] * mu[d], Real(0.01));
        logWeight[k] -= Real(0.5) * std::log(var[d]);
      }
    }
  }

  const int K, D, N;
  std::vector<Real> logWeight, mean, variance, resp;
};

int main(int argc, char **argv) {
  Mixture<double> model(pick_size(argc, argv, 4, 23, 64),
                        pick_size(argc, argv, 6, 13, 39),
                        pick_size(argc, argv, 100, 7001, 20000));
  const int reps = pick_size(argc, argv, 600, 1, 1);
  double *x = random_doubles(size_t(model.N) * model.D);

  double start = now();
  for (int rep = 0; rep < reps; ++rep) {
    model.reset(x);
    for (int iteration = 0; iteration < 5; ++iteration) {
      model.expectation(x);
      model.maximization(x);
    }
  }
  report_time(now() - start);

  report_hash(model.mean.data(), model.mean.size() * sizeof(double));
  report_hash(model.variance.data(), model.variance.size() * sizeof(double));
  free(x);
  return 0;
}
