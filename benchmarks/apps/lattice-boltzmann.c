/* D2Q9 lattice Boltzmann flow past a cylinder in a periodic channel: BGK
 * collision, bounce-back on the obstacle, then streaming. */
#include "harness.h"

#define Q 9

static const int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int opposite[Q] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const double weight[Q] = {4.0 / 9,  1.0 / 9,  1.0 / 9,  1.0 / 9, 1.0 / 9,
                                 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36};

#define AT(x, y, k) ((((size_t)(y)) * nx + (x)) * Q + (k))

static void collide(int nx, int ny, double omega, const char *solid,
                    const double *f, double *post) {
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++) {
      if (solid[y * nx + x]) {
        for (int k = 0; k < Q; k++)
          post[AT(x, y, k)] = f[AT(x, y, opposite[k])];
        continue;
      }
      double rho = 0, ux = 0, uy = 0;
      for (int k = 0; k < Q; k++) {
        rho += f[AT(x, y, k)];
        ux += cx[k] * f[AT(x, y, k)];
        uy += cy[k] * f[AT(x, y, k)];
      }
      ux /= rho;
      uy /= rho;
      double usq = 1.5 * (ux * ux + uy * uy);
      for (int k = 0; k < Q; k++) {
        double cu = 3 * (cx[k] * ux + cy[k] * uy);
        double feq = weight[k] * rho * (1 + cu + 0.5 * cu * cu - usq);
        post[AT(x, y, k)] = f[AT(x, y, k)] + omega * (feq - f[AT(x, y, k)]);
      }
    }
}

static void stream(int nx, int ny, const double *post, double *f) {
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++)
      for (int k = 0; k < Q; k++) {
        int xs = (x - cx[k] + nx) % nx;
        int ys = (y - cy[k] + ny) % ny;
        f[AT(x, y, k)] = post[AT(xs, ys, k)];
      }
}

KERNEL void simulate(int nx, int ny, int steps, double omega, const char *solid,
                     double *f, double *post) {
  for (int t = 0; t < steps; t++) {
    collide(nx, ny, omega, solid, f, post);
    stream(nx, ny, post, f);
  }
}

int main(int argc, char **argv) {
  int nx = pick_size(argc, argv, 24, 251, 1000);
  int ny = pick_size(argc, argv, 12, 103, 400);
  int steps = pick_size(argc, argv, 10, 61, 30);
  int reps = pick_size(argc, argv, 300, 1, 1);
  size_t cells = (size_t)nx * ny;
  double *f = allocate(cells * Q, sizeof *f);
  double *post = allocate(cells * Q, sizeof *post);
  char *solid = allocate(cells, 1);
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++) {
      int dx = x - nx / 4, dy = y - ny / 2;
      solid[y * nx + x] = dx * dx + dy * dy < ny * ny / 64;
      for (int k = 0; k < Q; k++)
        f[AT(x, y, k)] = weight[k] * (1 + 0.12 * cx[k] + 0.01 * random_unit());
    }

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    simulate(nx, ny, steps, 1.2, solid, f, post);
  report_time(now() - start);

  report_hash(f, cells * Q * sizeof *f);
  free(f);
  free(post);
  free(solid);
  return 0;
}
