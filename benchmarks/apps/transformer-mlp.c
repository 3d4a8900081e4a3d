/* The feed-forward half of a transformer block: RMS norm, a gated SiLU layer,
 * the projection back and the residual. */
#include "harness.h"
#include <math.h>

typedef struct {
  int dim, hidden;
  float *norm, *gate, *up, *down;
} Layer;

static void rmsnorm(float *out, const float *x, const float *weight, int T,
                    int C) {
  for (int t = 0; t < T; t++) {
    const float *row = x + t * C;
    float ss = 0.0f;
    for (int c = 0; c < C; c++)
      ss += row[c] * row[c];
    float scale = 1.0f / sqrtf(ss / C + 1e-5f);
    for (int c = 0; c < C; c++)
      out[t * C + c] = weight[c] * (scale * row[c]);
  }
}

/* out is (T, OC), in is (T, C) and weight is (OC, C). */
static void linear(float *out, const float *in, const float *weight, int T,
                   int C, int OC) {
  for (int t = 0; t < T; t++)
    for (int o = 0; o < OC; o++) {
      float value = 0.0f;
      for (int c = 0; c < C; c++)
        value += in[t * C + c] * weight[o * C + c];
      out[t * OC + o] = value;
    }
}

KERNEL void feed_forward(const Layer *l, int T, const float *x, float *y,
                         float *normed, float *h1, float *h2) {
  rmsnorm(normed, x, l->norm, T, l->dim);
  linear(h1, normed, l->gate, T, l->dim, l->hidden);
  linear(h2, normed, l->up, T, l->dim, l->hidden);
  for (int i = 0; i < T * l->hidden; i++)
    h1[i] = h1[i] / (1.0f + expf(-h1[i])) * h2[i];
  linear(y, h1, l->down, T, l->hidden, l->dim);
  for (int i = 0; i < T * l->dim; i++)
    y[i] += x[i];
}

int main(int argc, char **argv) {
  int T = pick_size(argc, argv, 8, 101, 192);
  size_t dim = pick_size(argc, argv, 24, 283, 512);
  size_t hidden = pick_size(argc, argv, 64, 757, 1376);
  int reps = pick_size(argc, argv, 2000, 1, 1);
  Layer l = {.dim = (int)dim, .hidden = (int)hidden};
  l.norm = random_floats(dim);
  l.gate = random_floats(hidden * dim);
  l.up = random_floats(hidden * dim);
  l.down = random_floats(dim * hidden);
  float *x = random_floats(T * dim), *y = allocate(T * dim, sizeof *y);
  float *normed = allocate(T * dim, sizeof *normed);
  float *h1 = allocate(T * hidden, sizeof *h1);
  float *h2 = allocate(T * hidden, sizeof *h2);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    feed_forward(&l, T, x, y, normed, h1, h2);
  report_time(now() - start);

  report_hash(y, T * dim * sizeof *y);
  float *buffers[] = {l.norm, l.gate, l.up, l.down, x, y, normed, h1, h2};
  for (int i = 0; i < 9; i++)
    free(buffers[i]);
  return 0;
}
