/* The four-index contraction R[a,b,i,j] = sum over c,k of W[a,k,c,i] *
 * T[c,b,k,j], as in coupled-cluster codes. */
#include "harness.h"

#define AT(x, p, q, r, s, nq, nr, ns)                                          \
  (x)[(((p) * (nq) + (q)) * (nr) + (r)) * (ns) + (s)]

KERNEL void contract(long nv, long no, const double *restrict w,
                     const double *restrict t, double *restrict res) {
  for (long a = 0; a < nv; a++)
    for (long b = 0; b < nv; b++)
      for (long i = 0; i < no; i++)
        for (long j = 0; j < no; j++) {
          double sum = 0.0;
          for (long c = 0; c < nv; c++)
            for (long k = 0; k < no; k++)
              sum +=
                  AT(w, a, k, c, i, no, nv, no) * AT(t, c, b, k, j, nv, no, no);
          AT(res, a, b, i, j, nv, no, no) = sum;
        }
}

int main(int argc, char **argv) {
  long nv = pick_size(argc, argv, 8, 31, 50);
  long no = pick_size(argc, argv, 6, 13, 20);
  int reps = pick_size(argc, argv, 500, 1, 1);
  size_t count = nv * nv * no * no;
  double *w = allocate(count, sizeof *w);
  double *t = allocate(count, sizeof *t);
  double *res = allocate(count, sizeof *res);
  for (size_t i = 0; i < count; i++) {
    w[i] = random_unit() - 0.5;
    t[i] = random_unit() - 0.5;
  }

  double start = now();
  for (int r = 0; r < reps; r++)
    contract(nv, no, w, t, res);
  report_time(now() - start);

  report_hash(res, count * sizeof *res);
  free(w);
  free(t);
  free(res);
  return 0;
}
