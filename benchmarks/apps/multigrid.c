/* Multigrid V-cycles for Poisson's equation on a square: red-black smoothing,
 * full weighting and bilinear interpolation. */
#include "harness.h"

typedef struct {
  int n; /* Intervals on a side; the arrays are (n + 1) x (n + 1). */
  double **u, **f, **r;
} Level;

static double **new_grid(int n) {
  double **rows = (double **)allocate(n + 1, sizeof *rows);
  rows[0] = allocate((size_t)(n + 1) * (n + 1), sizeof **rows);
  for (int i = 1; i <= n; i++)
    rows[i] = rows[i - 1] + n + 1;
  return rows;
}

static void free_grid(double **rows) {
  free(rows[0]);
  free((void *)rows);
}

static void smooth(double **u, double **f, int n, int sweeps) {
  double h2 = 1.0 / ((double)n * n);
  for (int s = 0; s < sweeps; s++)
    for (int colour = 0; colour < 2; colour++)
      for (int i = 1; i < n; i++)
        for (int j = 1 + (i + colour) % 2; j < n; j += 2)
          u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] +
                            u[i][j + 1] + h2 * f[i][j]);
}

static void residual(double **r, double **u, double **f, int n) {
  double inv_h2 = (double)n * n;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      r[i][j] = f[i][j] + inv_h2 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] +
                                    u[i][j + 1] - 4 * u[i][j]);
}

static void coarsen(double **coarse, double **fine, int nc) {
  for (int ic = 1; ic < nc; ic++)
    for (int jc = 1; jc < nc; jc++) {
      int i = 2 * ic, j = 2 * jc;
      coarse[ic][jc] = 0.25 * fine[i][j] +
                       0.125 * (fine[i - 1][j] + fine[i + 1][j] +
                                fine[i][j - 1] + fine[i][j + 1]) +
                       0.0625 * (fine[i - 1][j - 1] + fine[i - 1][j + 1] +
                                 fine[i + 1][j - 1] + fine[i + 1][j + 1]);
    }
}

static void correct(double **fine, double **e, int nc) {
  for (int i = 0; i < nc; i++)
    for (int j = 0; j < nc; j++) {
      fine[2 * i][2 * j] += e[i][j];
      fine[2 * i][2 * j + 1] += 0.5 * (e[i][j] + e[i][j + 1]);
      fine[2 * i + 1][2 * j] += 0.5 * (e[i][j] + e[i + 1][j]);
      fine[2 * i + 1][2 * j + 1] +=
          0.25 * (e[i][j] + e[i][j + 1] + e[i + 1][j] + e[i + 1][j + 1]);
    }
}

KERNEL void v_cycle(Level *levels, int count) {
  for (int l = 0; l + 1 < count; l++) {
    Level *fine = &levels[l], *coarse = &levels[l + 1];
    smooth(fine->u, fine->f, fine->n, 2);
    residual(fine->r, fine->u, fine->f, fine->n);
    coarsen(coarse->f, fine->r, coarse->n);
    for (int i = 0; i <= coarse->n; i++)
      memset(coarse->u[i], 0, (coarse->n + 1) * sizeof(double));
  }
  smooth(levels[count - 1].u, levels[count - 1].f, levels[count - 1].n, 20);
  for (int l = count - 2; l >= 0; l--) {
    correct(levels[l].u, levels[l + 1].u, levels[l + 1].n);
    smooth(levels[l].u, levels[l].f, levels[l].n, 2);
  }
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 32, 448, 2048);
  int count = pick_size(argc, argv, 4, 7, 10);
  int cycles = pick_size(argc, argv, 3000, 41, 10);
  Level levels[10];
  for (int l = 0; l < count; l++) {
    int m = n >> l;
    levels[l] = (Level){m, new_grid(m), new_grid(m), new_grid(m)};
  }
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      levels[0].f[i][j] = random_unit();

  double start = now();
  for (int cycle = 0; cycle < cycles; cycle++)
    v_cycle(levels, count);
  report_time(now() - start);

  report_hash(levels[0].u[0], (size_t)(n + 1) * (n + 1) * sizeof(double));
  for (int l = 0; l < count; l++) {
    free_grid(levels[l].u);
    free_grid(levels[l].f);
    free_grid(levels[l].r);
  }
  return 0;
}
