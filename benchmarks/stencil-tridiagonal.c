/* Implicit diffusion along each row of a grid: one Thomas solve for each row.
 */
#include "harness.h"

KERNEL void diffuse_rows(int m, int n, double kappa[m][n], double t[m][n],
                         double gamma[m][n]) {
  for (int i = 0; i < m; i++) {
    double pivot = 1 + 2 * kappa[i][0];
    t[i][0] /= pivot;
    for (int j = 1; j < n; j++) {
      gamma[i][j] = -kappa[i][j - 1] / pivot;
      pivot = 1 + 2 * kappa[i][j] + kappa[i][j] * gamma[i][j];
      t[i][j] = (t[i][j] + kappa[i][j] * t[i][j - 1]) / pivot;
    }
    for (int j = n - 2; j >= 0; j--)
      t[i][j] -= gamma[i][j + 1] * t[i][j + 1];
  }
}

int main(int argc, char **argv) {
  int m = pick_size(argc, argv, 24, 613, 2000),
      n = pick_size(argc, argv, 32, 571, 1800);
  int reps = pick_size(argc, argv, 10000, 10, 12);
  size_t cells = (size_t)m * n;
  double *kappa = allocate(cells, sizeof *kappa);
  for (size_t i = 0; i < cells; i++)
    kappa[i] = 0.1 + random_unit();
  void *t = random_doubles(cells), *gamma = allocate(cells, sizeof(double));

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    diffuse_rows(m, n, (void *)kappa, t, gamma);
  report_time(now() - start);

  report_hash(t, cells * sizeof(double));
  free(kappa);
  free(t);
  free(gamma);
  return 0;
}
