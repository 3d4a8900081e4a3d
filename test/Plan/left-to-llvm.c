// The source is priced as LLVM 22 compiles it, which leaves nothing to gain.
// RUN: %pollycc -march=znver4 -Rpass=polly -Rpass-missed=polly -c %s -o %t.o 2>&1 | FileCheck %s
// REQUIRES: llvm22

// A running maximum goes into vectors.
// CHECK: left-to-llvm.c:[[@LINE+2]]:{{.*}} no other order is expected
void peaks(int m, int n, const float *in, float *out) {
  for (int i = 0; i < m; i++) {
    float peak = -1;
    for (int j = 0; j < n; j++)
      peak = __builtin_fmaxf(peak, in[i * n + j]);
    out[i] = peak;
  }
}

// A small structure moves at once.
struct pixel {
  unsigned char red, green, blue;
};
// CHECK: left-to-llvm.c:[[@LINE+2]]:{{.*}} no other order is expected
void turn(int m, int n, const struct pixel *in, struct pixel *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[j * m + i] = in[i * n + j];
}

// A border adds nothing to each iteration beside it.
// CHECK: left-to-llvm.c:[[@LINE+2]]:{{.*}} no other order is expected
void pad(int m, int n, const float *in, float *out) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[i * n + j] = i > 0 && j > 0 && i < m - 1 && j < n - 1
                           ? in[(i - 1) * (n - 2) + j - 1]
                           : 0;
}
