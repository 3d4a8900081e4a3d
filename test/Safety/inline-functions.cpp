// The linker keeps one copy of an inline function. The new code of the others
// stays behind, and may not refer to anything that went with them.
// RUN: %pollycxx -c %s -DNAME=first -o %t.first.o
// RUN: %pollycxx -c %s -DNAME=main -o %t.main.o
// RUN: %clangxx %t.first.o %t.main.o -o %t && %t
// RUN: llvm-nm %t | grep '\.polly'

// The copy that is kept may have been built without us.
// RUN: %clangxx -O3 -c %s -DNAME=first -o %t.plain.o
// RUN: %clangxx %t.plain.o %t.main.o -o %t && %t

// Profile counters, and functions that are inlined at link time.
// RUN: %if llvm22 %{ %pollycxx %force -fprofile-generate=%t.profile -c %s -DNAME=first -o %t.first.o %}
// RUN: %if llvm22 %{ %pollycxx %force -fprofile-generate=%t.profile %t.first.o %s -DNAME=main -o %t && %t %}
// RUN: %if ld.lld %{ %pollycxx -flto=thin -fuse-ld=lld %t.plain.o %s -DNAME=main -o %t && %t %}

inline __attribute__((noinline)) float sum(int n, const float *a) {
  static float sums[300];
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += a[i * n + j];
  return sums[n - 1];
}

int NAME() {
  static float a[300 * 300];
  static volatile int n = 300;
  a[n * n - 1] = 2;
  return sum(n, a) != 2;
}
