void scale(long n, float A[][64], float *B, float w) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < 64; j++)
      A[i][j] = A[i - 1][j] + w * B[j];
}
