// An American put under Heston's model, by explicit finite differences on a
// grid of price and variance.
#include "harness.h"
#include <algorithm>
#include <utility>
#include <vector>

struct Market {
  double rate, kappa, theta, sigma, rho, strike;
};

using Grid = std::vector<std::vector<double>>;

KERNEL Grid priceAmericanPut(const Market &m, int nS, int nV, int steps) {
  const double dS = 3 * m.strike / nS, dV = 0.5 / nV;
  const double dt = 0.4 / (0.5 * nS * nS + m.sigma * m.sigma * nV / dV);
  std::vector<double> payoff(nS + 1);
  Grid U(nS + 1);
  for (int i = 0; i <= nS; ++i) {
    payoff[i] = std::max(m.strike - i * dS, 0.01);
    U[i].assign(nV + 1, payoff[i]);
  }
  Grid next = U;

  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < nS; ++i) {
      for (int j = 1; j < nV; ++j) {
        const double S = i * dS, v = j * dV;
        const double delta = (U[i + 1][j] - U[i - 1][j]) / (2 * dS);
        const double gamma =
            (U[i + 1][j] - 2 * U[i][j] + U[i - 1][j]) / (dS * dS);
        const double vega = (U[i][j + 1] - U[i][j - 1]) / (2 * dV);
        const double volga =
            (U[i][j + 1] - 2 * U[i][j] + U[i][j - 1]) / (dV * dV);
        const double vanna = (U[i + 1][j + 1] - U[i + 1][j - 1] -
                              U[i - 1][j + 1] + U[i - 1][j - 1]) /
                             (4 * dS * dV);
        const double change =
            0.5 * v * S * S * gamma + m.rho * m.sigma * v * S * vanna +
            0.5 * m.sigma * m.sigma * v * volga + m.rate * S * delta +
            m.kappa * (m.theta - v) * vega - m.rate * U[i][j];
        next[i][j] = std::max(U[i][j] + dt * change, payoff[i]);
      }
      next[i][0] = next[i][1];
      next[i][nV] = next[i][nV - 1];
    }
    std::swap(U, next);
  }
  return U;
}

int main(int argc, char **argv) {
  const int nS = pick_size(argc, argv, 40, 151, 400);
  const int nV = pick_size(argc, argv, 20, 67, 200);
  const int steps = pick_size(argc, argv, 100, 1501, 3500);
  const int reps = pick_size(argc, argv, 100, 1, 1);
  const Market market{0.03, 1.5, 0.04, 0.3, -0.7, 90 + 20 * random_unit()};
  Grid prices;

  double start = now();
  for (int rep = 0; rep < reps; ++rep)
    prices = priceAmericanPut(market, nS, nV, steps);
  report_time(now() - start);

  std::vector<double> all;
  for (const auto &row : prices)
    all.insert(all.end(), row.begin(), row.end());
  report_hash(all.data(), all.size() * sizeof(double));
  return 0;
}
