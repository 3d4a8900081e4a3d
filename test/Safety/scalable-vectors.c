// LLVM aborts if it is asked for the size of a scalable vector.
// DEFINE: %{build} = %pollycc --target=aarch64-linux-gnu -march=armv8.2-a+sve -S %s -o %t
// RUN: %{build} -Rpass-missed=polly 2>&1 | FileCheck %s
// RUN: %{build} %force

#ifdef __ARM_FEATURE_SVE
typedef __SVFloat32_t vector;

void fill(int n, float *a, vector v) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      // CHECK: nest not optimized: the loop has values of no fixed size
      *(vector *)(a + i * 4096 + j * 64) = v;
}

void copy(long n, float *restrict a, const float *restrict b) {
  for (long i = 0; i < n; i++)
    *(vector *)(a + i * 64) = *(const vector *)(b + i * 64);
}

void by_lanes(int n, int lanes, float *restrict a, const float *restrict b) {
  for (int i = 0; i < n; i++) {
    vector v;
    float *cells = (float *)&v;
    for (int j = 0; j < lanes; j++)
      cells[j] = b[i * lanes + j] * 2;
    for (int j = 0; j < lanes; j++)
      a[i * lanes + j] = cells[lanes - 1 - j];
  }
}

vector by_exit(long n, long m, float *a, vector early, vector late) {
  for (long i = 0; i < n; i++) {
    if (i == m) {
      a[0] = 1;
      return early;
    }
    for (long j = 0; j < n; j++)
      a[j * n + i] += 1;
  }
  return late;
}
#endif
