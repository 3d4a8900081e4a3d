/* Explicit 2-D heat conduction on a flat grid, copying the new field back after
 * each step. */
#include "harness.h"

KERNEL void diffuse(int steps, int ny, int nx, double r, double *u,
                    double *next) {
  for (int t = 0; t < steps; t++) {
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++) {
        int at = y * nx + x;
        next[at] = u[at] + r * (u[at - 1] + u[at + 1] + u[at - nx] +
                                u[at + nx] - 4.0 * u[at]);
      }
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        u[y * nx + x] = next[y * nx + x];
  }
}

int main(int argc, char **argv) {
  int ny = pick_size(argc, argv, 32, 499, 2600);
  int nx = pick_size(argc, argv, 40, 521, 3000);
  int steps = pick_size(argc, argv, 20, 307, 60);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  size_t cells = (size_t)ny * nx;
  double *u = allocate(cells, sizeof *u), *next = allocate(cells, sizeof *next);
  for (size_t i = 0; i < cells; i++)
    u[i] = 280.0 + 40.0 * random_unit();

  double start = now();
  for (int r = 0; r < reps; r++)
    diffuse(steps, ny, nx, 0.2, u, next);
  report_time(now() - start);

  report_hash(u, cells * sizeof *u);
  report_hash(next, cells * sizeof *next);
  free(u);
  free(next);
  return 0;
}
