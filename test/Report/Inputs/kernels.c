void observe(int); // clang-format off

void product(int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; i++) // </code></pre><script>document.title = "ran"</script>
    for (int j = 0; j < n; j++) // <img src=x> &amp; "quoted" and a line that goes on and on and on and on and on
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void calls(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      observe(j);
}
