/* The gradients of a linear layer, accumulated one sample at a time. */
#include "harness.h"

KERNEL void linear_backward(float *dx, float *dw, float *db, const float *dy,
                            const float *x, const float *w, int batch, int nin,
                            int nout) {
  for (int s = 0; s < batch; s++) {
    const float *x_s = x + s * nin;
    float *dx_s = dx + s * nin;
    for (int o = 0; o < nout; o++) {
      const float *w_o = w + o * nin;
      float *dw_o = dw + o * nin;
      float grad = dy[s * nout + o];
      db[o] += grad;
      for (int i = 0; i < nin; i++) {
        dx_s[i] += w_o[i] * grad;
        dw_o[i] += x_s[i] * grad;
      }
    }
  }
}

int main(int argc, char **argv) {
  int batch = pick_size(argc, argv, 16, 311, 1536),
      nin = pick_size(argc, argv, 48, 467, 768),
      nout = pick_size(argc, argv, 24, 599, 2304);
  int reps = pick_size(argc, argv, 20000, 1, 1);
  size_t xs = (size_t)batch * nin, ws = (size_t)nout * nin;
  float *x = random_floats(xs), *w = random_floats(ws),
        *dy = random_floats((size_t)batch * nout);
  float *dx = allocate(xs, sizeof *dx), *dw = allocate(ws, sizeof *dw),
        *db = allocate(nout, sizeof *db);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    linear_backward(dx, dw, db, dy, x, w, batch, nin, nout);
  report_time(now() - start);

  report_hash(dx, xs * sizeof *dx);
  report_hash(dw, ws * sizeof *dw);
  report_hash(db, nout * sizeof *db);
  free(x);
  free(w);
  free(dy);
  free(dx);
  free(dw);
  free(db);
  return 0;
}
