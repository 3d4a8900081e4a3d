/* Reverses the axes of a 3-D volume, [z][y][x] to [x][y][z], as when handing it
 * to Fortran code. */
#include "harness.h"

KERNEL void reverse_axes(size_t nz, size_t ny, size_t nx, const float *src,
                         float *dst) {
  for (size_t z = 0; z < nz; z++)
    for (size_t y = 0; y < ny; y++)
      for (size_t x = 0; x < nx; x++)
        dst[(x * ny + y) * nz + z] = src[(z * ny + y) * nx + x];
}

int main(int argc, char **argv) {
  size_t nz = pick_size(argc, argv, 16, 101, 320);
  size_t ny = pick_size(argc, argv, 12, 89, 256);
  size_t nx = pick_size(argc, argv, 20, 113, 300);
  int reps = pick_size(argc, argv, 30000, 40, 2);
  size_t voxels = nz * ny * nx;
  float *src = allocate(voxels, sizeof *src);
  float *dst = allocate(voxels, sizeof *dst);
  for (size_t i = 0; i < voxels; i++)
    src[i] = random_unit();

  double start = now();
  for (int r = 0; r < reps; r++)
    reverse_axes(nz, ny, nx, src, dst);
  report_time(now() - start);

  report_hash(dst, voxels * sizeof *dst);
  free(src);
  free(dst);
  return 0;
}
