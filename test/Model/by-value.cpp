// Small structures that are passed by value, whose fields clang moves together.
// RUN: %compare %s -I%S/Inputs -g -march=native | FileCheck %s
// RUN: %compare %s -I%S/Inputs

// What gains nothing is left exactly as it was.
// DEFINE: %{flags} = -I%S/Inputs -DNO_GAIN -march=haswell -S %s
// RUN: %clang -O3 %{flags} -o %t.plain
// RUN: %pollycxx %{flags} -o %t.ours -Rpass-missed=polly 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KEPT
// RUN: cmp %t.plain %t.ours
#include <complex>

using Complex = std::complex<float>;

#ifdef NO_GAIN
// KEPT: by-value.cpp:[[#@LINE+2]]:{{.*}} no other order
Complex chain(int n, int m, Complex *a, Complex z) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] = z = z * z + a[i * m + j];
  return z;
}
#else
#include "data.h"

// CHECK: by-value.cpp:[[#@LINE+2]]:{{.* [ij]}} in {{.*}} lanes
KERNEL void product(int n, const Complex *a, const Complex *b, Complex *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      Complex sum = 0;
      for (int k = 0; k < n; k++)
        sum = sum + a[i * n + k] * std::conj(b[j * n + k]);
      c[i * n + j] = sum * 0.5f;
    }
}

// An assignment copies both parts as one integer.
// CHECK: by-value.cpp:[[#@LINE+2]]:{{.*}} i in {{.*}} lanes
KERNEL void diffuse(int steps, int n, Complex *a, Complex *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      b[i] = (a[i - 1] + a[i + 1]) * 0.5f;
    for (int i = 1; i < n - 1; i++)
      a[i] = b[i];
  }
}

struct Point {
  float x, y, z;
};

static Point operator-(Point a, Point b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

static Point operator*(Point a, float b) { return {a.x * b, a.y * b, a.z * b}; }

// CHECK: by-value.cpp:[[#@LINE+2]]:{{.*}} i in {{.*}} lanes
KERNEL void pull(int n, const Point *at, Point *force) {
  for (int i = 0; i < n; i++) {
    Point sum = {};
    for (int k = 0; k < n; k++) {
      Point d = at[k] - at[i];
      sum = sum - d * (d.x * d.x + d.y * d.y + d.z * d.z);
    }
    force[i] = sum;
  }
}

// CHECK: by-value.cpp:[[#@LINE+2]]:{{.*}} nest optimized
KERNEL Point drift(int n, Point *at, Point last) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      at[i * n + k] = last = at[i * n + k] - last * 0.5f;
  return last;
}

struct Pixel {
  unsigned char r, g, b;
};

static Pixel pixel_at(const Pixel *image, int i) { return image[i]; }

// CHECK: by-value.cpp:[[#@LINE+2]]:{{.*}} i in {{.*}} lanes
KERNEL void blur(int n, int width, const Pixel *in, Pixel *out) {
  for (int i = 0; i < n; i++) {
    float r = 0, g = 0, b = 0;
    for (int k = 0; k < width; k++) {
      Pixel p = pixel_at(in, i + k);
      r += p.r * 0.125f, g += p.g * 0.125f, b += p.b * 0.125f;
    }
    out[i] = {(unsigned char)b, (unsigned char)r, (unsigned char)g};
  }
}

int main() {
  for (int n = 0; n < 80; n += 1 + n / 2) {
    TRY(product(n, (Complex *)F[0], (Complex *)F[1], (Complex *)F[2]));
    TRY(diffuse(n % 7, 9 * n, (Complex *)F[0], (Complex *)F[1]));
    TRY(blur(5 * n, n % 8, (Pixel *)F[0], (Pixel *)N[0]));
    TRY(pull(n, (Point *)F[0], (Point *)F[1]));
    TRY(*(Point *)F[1] = drift(n, (Point *)F[0], Point{1, 2, 3}));
  }
}
#endif
