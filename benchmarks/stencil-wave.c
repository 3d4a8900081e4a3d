/* The 2-D acoustic wave equation, eighth order in space, with three time levels
 * in one variable-length array. */
#include "harness.h"

#define RADIUS 4

static const float coef[RADIUS + 1] = {-205.0f / 72, 8.0f / 5, -1.0f / 5,
                                       8.0f / 315, -1.0f / 560};

KERNEL void propagate(int steps, int nz, int nx, float p[3][nz][nx],
                      float vel2[nz][nx]) {
  for (int t = 0; t < steps; t++) {
    int before = t % 3, current = (t + 1) % 3, after = (t + 2) % 3;
    for (int z = RADIUS; z < nz - RADIUS; z++)
      for (int x = RADIUS; x < nx - RADIUS; x++) {
        float lap = 2.0f * coef[0] * p[current][z][x];
        for (int k = 1; k <= RADIUS; k++)
          lap += coef[k] * (p[current][z][x - k] + p[current][z][x + k] +
                            p[current][z - k][x] + p[current][z + k][x]);
        p[after][z][x] =
            2.0f * p[current][z][x] - p[before][z][x] + vel2[z][x] * lap;
      }
  }
}

int main(int argc, char **argv) {
  int nz = pick_size(argc, argv, 32, 467, 2600),
      nx = pick_size(argc, argv, 48, 521, 3000);
  /* A multiple of three when repeated, so that each call carries on from the
   * last. */
  int steps = pick_size(argc, argv, 12, 251, 72);
  int reps = pick_size(argc, argv, 2500, 1, 1);
  float (*p)[nz][nx] = allocate(3, sizeof *p);
  float (*vel2)[nx] = allocate(nz, sizeof *vel2);
  for (int z = RADIUS; z < nz - RADIUS; z++)
    for (int x = RADIUS; x < nx - RADIUS; x++) {
      p[0][z][x] = p[1][z][x] = random_unit() - 0.5;
      vel2[z][x] = 0.05 + 0.1 * random_unit();
    }

  double start = now();
  for (int r = 0; r < reps; r++)
    propagate(steps, nz, nx, p, vel2);
  report_time(now() - start);

  report_hash(p, 3 * sizeof *p);
  free(p);
  free(vel2);
  return 0;
}
