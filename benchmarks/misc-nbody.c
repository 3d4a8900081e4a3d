/* Softened gravitational accelerations between all pairs of bodies held in an
 * array of structs. */
#include "harness.h"
#include <math.h>

typedef struct {
  double x, y, z;
} Vec3;

typedef struct {
  Vec3 position, velocity;
  double mass;
} Body;

KERNEL void accelerations(int n, const Body *bodies, double softening,
                          Vec3 *acc) {
  for (int i = 0; i < n; i++) {
    Vec3 a = {0, 0, 0};
    for (int j = 0; j < n; j++) {
      if (j == i)
        continue;
      double dx = bodies[j].position.x - bodies[i].position.x;
      double dy = bodies[j].position.y - bodies[i].position.y;
      double dz = bodies[j].position.z - bodies[i].position.z;
      double r2 = dx * dx + dy * dy + dz * dz + softening;
      double pull = bodies[j].mass / (r2 * sqrt(r2));
      a.x += pull * dx;
      a.y += pull * dy;
      a.z += pull * dz;
    }
    acc[i] = a;
  }
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 48, 3511, 14000);
  int reps = pick_size(argc, argv, 6000, 1, 1);
  Body *bodies = allocate(n, sizeof *bodies);
  Vec3 *acc = allocate(n, sizeof *acc);
  for (int i = 0; i < n; i++) {
    bodies[i].position.x = random_unit();
    bodies[i].position.y = random_unit();
    bodies[i].position.z = random_unit();
    bodies[i].mass = 0.5 + random_unit();
  }

  double start = now();
  for (int r = 0; r < reps; r++)
    accelerations(n, bodies, 1e-4, acc);
  report_time(now() - start);

  report_hash(acc, n * sizeof *acc);
  free(bodies);
  free(acc);
  return 0;
}
