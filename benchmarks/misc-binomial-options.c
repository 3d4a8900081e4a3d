/* Prices a portfolio of American puts by walking binomial trees back from
 * expiry. */
#include "harness.h"

KERNEL void price_puts(int options, int steps, const double *strike,
                       const double *spot, double up_weight, double down_weight,
                       double *value, double *price) {
  for (int o = 0; o < options; o++) {
    for (int i = 0; i <= steps; i++) {
      double payoff = strike[o] - spot[2 * i];
      value[i] = payoff > 0 ? payoff : 0;
    }
    for (int t = steps - 1; t >= 0; t--)
      for (int i = 0; i <= t; i++) {
        double hold = up_weight * value[i + 1] + down_weight * value[i];
        double exercise = strike[o] - spot[2 * i + steps - t];
        value[i] = hold > exercise ? hold : exercise;
      }
    price[o] = value[0];
  }
}

int main(int argc, char **argv) {
  int options = pick_size(argc, argv, 8, 211, 4000),
      steps = pick_size(argc, argv, 48, 487, 800);
  int reps = pick_size(argc, argv, 6000, 1, 1);
  double *strike = allocate(options, sizeof *strike),
         *price = allocate(options, sizeof *price);
  double *spot = allocate(2 * steps + 1, sizeof *spot),
         *value = allocate(steps + 1, sizeof *value);
  for (int o = 0; o < options; o++)
    strike[o] = 80 + 40 * random_unit();
  for (int i = 0; i <= 2 * steps; i++)
    spot[i] = 100.0 * (i + 1) / (steps + 1);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    price_puts(options, steps, strike, spot, 0.4999, 0.5, value, price);
  report_time(now() - start);

  report_hash(price, options * sizeof *price);
  free(strike);
  free(price);
  free(spot);
  free(value);
  return 0;
}
