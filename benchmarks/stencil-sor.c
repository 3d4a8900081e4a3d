/* Successive over-relaxation of a 2-D Poisson problem, in place, for a fixed
 * number of sweeps. */
#include "harness.h"

KERNEL void relax(int sweeps, int rows, int cols, double omega, double h2,
                  const double *rho, double *phi) {
  for (int s = 0; s < sweeps; s++)
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < cols - 1; j++) {
        double target =
            0.25 * (phi[(i - 1) * cols + j] + phi[(i + 1) * cols + j] +
                    phi[i * cols + j - 1] + phi[i * cols + j + 1] +
                    h2 * rho[i * cols + j]);
        phi[i * cols + j] += omega * (target - phi[i * cols + j]);
      }
}

int main(int argc, char **argv) {
  int rows = pick_size(argc, argv, 32, 499, 2400),
      cols = pick_size(argc, argv, 40, 521, 2500);
  int sweeps = pick_size(argc, argv, 10, 43, 20);
  int reps = pick_size(argc, argv, 800, 1, 1);
  size_t cells = (size_t)rows * cols;
  double *rho = allocate(cells, sizeof *rho),
         *phi = allocate(cells, sizeof *phi);
  double *guess = allocate(cells, sizeof *guess);
  for (size_t i = 0; i < cells; i++) {
    rho[i] = random_unit() - 0.5;
    guess[i] = 1.0 + random_unit();
  }

  double seconds = 0;
  for (int r = 0; r < reps; r++) {
    memcpy(phi, guess, cells * sizeof *phi);
    double start = now();
    relax(sweeps, rows, cols, 1.7, 0.01, rho, phi);
    seconds += now() - start;
  }
  report_time(seconds);

  report_hash(phi, cells * sizeof *phi);
  free(rho);
  free(phi);
  free(guess);
  return 0;
}
