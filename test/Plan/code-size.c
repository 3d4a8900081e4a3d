// New code is kept cheap for LLVM's back end.
// RUN: %pollycc -march=x86-64-v3 -Rpass=polly -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.ll

// Strength reduction does not see the outer loop in an inner loop's addresses.
// IR-LABEL: define {{.*}} @turn.polly
// IR:       phi i64
// IR:       freeze {{ptr|double\*}} %
// The first row's address is frozen for the others, before its own prefetch.
// IR:       freeze {{.*[[:space:]].*}} = getelementptr {{.*}}, i64 {{512|64}}
// IR-LABEL: define {{.*}} @divide.polly
void turn(long n, double a[n][n], double b[n][n]) {
  // CHECK: :[[#@LINE+1]]:{{.*}} i jammed by 16, j in 2 x 4 lanes
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i][j] = b[j][i] * 0.5;
}

void divide(int n, int m, double a[n][m]) {
  // CHECK: :[[#@LINE+1]]:{{.*}} i jammed by {{[24]}}, j in 1 x 4 lanes
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i][j] = (double)(i * (j + 2) % m) / m;
}

#define WEDGE(k)                                                               \
  if ((k) * i + j < n + 7 * (k))                                               \
  a[i][j] += b[j][i + (k)]

void wedges(long n, double a[restrict n][n], double b[restrict n][n]) {
  // CHECK: :[[#@LINE+1]]:{{.*}} i jammed by {{[248]}},
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      WEDGE(1);
      WEDGE(2);
      WEDGE(3);
      WEDGE(4);
      WEDGE(5);
      WEDGE(6);
      WEDGE(7);
      WEDGE(8);
    }
}
