/* Many small Kalman filters, one for each tracked object: six states, and three
 * measurements that are taken in one at a time. */
#include "harness.h"

enum { NX = 6, NZ = 3 };

typedef struct {
  double x[NX];
  double P[NX][NX];
} Track;

typedef struct {
  double F[NX][NX], Q[NX][NX], H[NZ][NX], R[NZ];
} Model;

static void predict(Track *t, const Model *m) {
  double x[NX] = {0}, FP[NX][NX] = {{0}};
  for (int i = 0; i < NX; i++)
    for (int k = 0; k < NX; k++) {
      x[i] += m->F[i][k] * t->x[k];
      for (int j = 0; j < NX; j++)
        FP[i][j] += m->F[i][k] * t->P[k][j];
    }
  for (int i = 0; i < NX; i++) {
    t->x[i] = x[i];
    for (int j = 0; j < NX; j++) {
      double sum = m->Q[i][j];
      for (int k = 0; k < NX; k++)
        sum += FP[i][k] * m->F[j][k];
      t->P[i][j] = sum;
    }
  }
}

static void update(Track *t, const double h[NX], double r, double z) {
  double Ph[NX], s = r, innovation = z;
  for (int i = 0; i < NX; i++) {
    Ph[i] = 0;
    for (int j = 0; j < NX; j++)
      Ph[i] += t->P[i][j] * h[j];
    s += h[i] * Ph[i];
    innovation -= h[i] * t->x[i];
  }
  for (int i = 0; i < NX; i++) {
    double gain = Ph[i] / s;
    t->x[i] += gain * innovation;
    for (int j = 0; j < NX; j++)
      t->P[i][j] -= gain * Ph[j];
  }
}

KERNEL void filter_frame(Track *tracks, size_t count, const Model *m,
                         const double *z) {
  for (size_t n = 0; n < count; n++) {
    predict(&tracks[n], m);
    for (int k = 0; k < NZ; k++)
      update(&tracks[n], m->H[k], m->R[k], z[n * NZ + k]);
  }
}

int main(int argc, char **argv) {
  size_t count = pick_size(argc, argv, 20, 3001, 40000);
  int frames = pick_size(argc, argv, 30, 53, 60);
  int reps = pick_size(argc, argv, 300, 1, 1);
  Track *tracks = allocate(count, sizeof *tracks);
  double *z = random_doubles(count * NZ * frames);
  Model m = {0};
  for (int i = 0; i < NX; i++) {
    m.F[i][i] = 1;
    m.Q[i][i] = 0.01;
    for (size_t n = 0; n < count; n++)
      tracks[n].P[i][i] = 1 + random_unit();
  }
  for (int k = 0; k < NZ; k++) {
    m.F[k][NZ + k] = 0.1;
    m.H[k][k] = 1;
    m.H[k][(k + 1) % NZ] = 0.2;
    m.R[k] = 0.25;
  }

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    for (int frame = 0; frame < frames; frame++)
      filter_frame(tracks, count, &m, z + frame * count * NZ);
  report_time(now() - start);

  report_hash(tracks, count * sizeof *tracks);
  free(tracks);
  free(z);
  return 0;
}
