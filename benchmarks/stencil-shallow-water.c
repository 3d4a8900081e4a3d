/* The linear shallow-water equations on a staggered grid, in global arrays. */
#include "harness.h"

#define MAXN 2050

static float eta[MAXN][MAXN], u[MAXN][MAXN], v[MAXN][MAXN], depth[MAXN][MAXN];
static int rows, cols;

KERNEL void advance(int steps, float g_dt, float dt_dx) {
  int i, j, n;
  for (n = 0; n < steps; n++) {
    for (i = 1; i <= rows; i++)
      for (j = 1; j < cols; j++)
        u[i][j] -= g_dt * (eta[i][j + 1] - eta[i][j]);
    for (i = 1; i < rows; i++)
      for (j = 1; j <= cols; j++)
        v[i][j] -= g_dt * (eta[i + 1][j] - eta[i][j]);
    for (i = 1; i <= rows; i++)
      for (j = 1; j <= cols; j++)
        eta[i][j] -= dt_dx * depth[i][j] *
                     (u[i][j] - u[i][j - 1] + v[i][j] - v[i - 1][j]);
  }
}

int main(int argc, char **argv) {
  rows = pick_size(argc, argv, 24, 499, 2048);
  cols = pick_size(argc, argv, 48, 541, 2048);
  int steps = pick_size(argc, argv, 20, 151, 80);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j <= cols; j++) {
      eta[i][j] = random_unit() - 0.5;
      depth[i][j] = 1 + random_unit();
      u[i][j] = v[i][j] = 0.01f;
    }

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    advance(steps, 0.2f, 0.2f);
  report_time(now() - start);

  report_hash(eta, (rows + 1) * sizeof *eta);
  return 0;
}
