/* Every file that includes this has its own copy of the nest. */
__attribute__((noinline)) static void square(int n, const double *from,
                                             double *to) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        to[i * n + j] += from[i * n + k] * from[k * n + j];
}
