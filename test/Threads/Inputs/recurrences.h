// Nests that threads share only after their loops are regrouped.
#define KERNEL __attribute__((noinline))
static inline int larger(int a, int b) { return a > b ? a : b; }

KERNEL void shortest_paths(int n, int d[restrict n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
}

// The two updates may change places, and do so with threads too.
KERNEL void fold_intervals(int n, int t[restrict n][n]) {
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      t[i][j] = larger(t[i][j], t[i + 1][j - 1] + (i ^ j) % 4);
      for (int k = i; k < j - 1; k++)
        t[i][j] = larger(t[i][j], t[i][k] + t[k + 1][j]);
    }
}

// One thread reads each row once for both sums. Several share the first sum by
// rows and the second by columns.
KERNEL void normal_product(int n, double a[restrict n][n],
                           const double *restrict x, double *restrict ax,
                           double *restrict y) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      ax[i] += a[i][j] * x[j];
    for (int j = 0; j < n; j++)
      y[j] += a[i][j] * ax[i];
  }
}
