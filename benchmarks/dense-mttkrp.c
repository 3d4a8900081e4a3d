/* The matricized tensor times Khatri-Rao product, the heart of a CP
 * decomposition. */
#include "harness.h"

KERNEL void mttkrp(long ni, long nj, long nk, long rank, double x[ni][nj][nk],
                   double b[nj][rank], double c[nk][rank],
                   double out[ni][rank]) {
  for (long r = 0; r < rank; r++)
    for (long i = 0; i < ni; i++) {
      out[i][r] = 0;
      for (long j = 0; j < nj; j++)
        for (long k = 0; k < nk; k++)
          out[i][r] += x[i][j][k] * b[j][r] * c[k][r];
    }
}

int main(int argc, char **argv) {
  long ni = pick_size(argc, argv, 10, 89, 200),
       nj = pick_size(argc, argv, 12, 97, 220),
       nk = pick_size(argc, argv, 12, 103, 210);
  long rank = pick_size(argc, argv, 16, 29, 40);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  void *x = random_doubles(ni * nj * nk), *b = random_doubles(nj * rank),
       *c = random_doubles(nk * rank);
  void *out = allocate(ni * rank, sizeof(double));

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    mttkrp(ni, nj, nk, rank, x, b, c, out);
  report_time(now() - start);

  report_hash(out, ni * rank * sizeof(double));
  free(x);
  free(b);
  free(c);
  free(out);
  return 0;
}
