// Nests that take packs, masks, time tiles and transposes. No header is needed.
#ifndef T
#define T double
#endif

void product(int n, T *c, const T *a, const T *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[j * n + k];
}

void smooth(int steps, int n, T a[n][n], T b[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 0; j < n; j++)
        b[i][j] = a[i - 1][j] + a[i + 1][j];
    for (int i = 1; i < n - 1; i++)
      for (int j = 0; j < n; j++)
        a[i][j] = b[i - 1][j] - b[i + 1][j];
  }
}

void transpose(int n, int m, T *out, const T *in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[j * n + i] = in[i * m + j];
}
