/* Jacobi iteration for a 3-D Poisson problem, swapping two pointers after each
 * sweep. */
#include "harness.h"

#define IDX(i, j, k) (((size_t)(i) * ny + (j)) * nz + (k))

KERNEL double *jacobi(int nx, int ny, int nz, int sweeps, const double *f,
                      double *u, double *v) {
  for (int it = 0; it < sweeps; it++) {
    for (int i = 1; i < nx - 1; i++)
      for (int j = 1; j < ny - 1; j++)
        for (int k = 1; k < nz - 1; k++)
          v[IDX(i, j, k)] =
              (u[IDX(i - 1, j, k)] + u[IDX(i + 1, j, k)] + u[IDX(i, j - 1, k)] +
               u[IDX(i, j + 1, k)] + u[IDX(i, j, k - 1)] + u[IDX(i, j, k + 1)] +
               f[IDX(i, j, k)]) *
              (1.0 / 6.0);
    double *tmp = u;
    u = v;
    v = tmp;
  }
  return u;
}

int main(int argc, char **argv) {
  int nx = pick_size(argc, argv, 10, 67, 220),
      ny = pick_size(argc, argv, 10, 71, 200),
      nz = pick_size(argc, argv, 18, 83, 240);
  int sweeps = pick_size(argc, argv, 10, 61, 36);
  int reps = pick_size(argc, argv, 6000, 1, 1);
  size_t cells = (size_t)nx * ny * nz;
  double *f = random_doubles(cells), *u = random_doubles(cells),
         *v = random_doubles(cells), *result = u;

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    result = jacobi(nx, ny, nz, sweeps, f, u, v);
  report_time(now() - start);

  report_hash(result, cells * sizeof *result);
  free(f);
  free(u);
  free(v);
  return 0;
}
