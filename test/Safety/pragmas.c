// A pragma that says how to transform a loop is obeyed, even when we are forced.
// One that only allows or forbids what LLVM's later passes do leaves us free.
// RUN: %pollycc %force -w %s %ir -o - | FileCheck %s --implicit-check-not='define{{.*}}.polly'
// RUN: %pollycc -DOUTER -w %s %ir -o - | FileCheck %s --implicit-check-not='define{{.*}}.polly'
// CHECK-DAG: define{{.*}}@allowed.polly
// CHECK-DAG: define{{.*}}@safe.polly
// CHECK-DAG: define{{.*}}@not_unrolled.polly

#define NEST(name, outer, inner)                                               \
  void name(int n, float *sums, const float *a) {                              \
    _Pragma(outer) for (int j = 0; j < n; j++)                                 \
        _Pragma(inner) for (int i = 0; i < n; i++) sums[i] += a[i * n + j];    \
  }
#define INNER(name, pragma) NEST(name, "", pragma)

INNER(allowed, "clang loop vectorize(enable)")
INNER(safe, "clang loop vectorize(assume_safety)")
INNER(not_unrolled, "nounroll")

INNER(scalar, "clang loop vectorize(disable)")
INNER(four_wide, "clang loop vectorize_width(4)")
INNER(interleaved, "clang loop interleave_count(2)")
INNER(unrolled, "unroll 4")
INNER(distributed, "clang loop distribute(enable)")

// Forced, we would take the inner loop by itself.
#ifdef OUTER
NEST(not_jammed, "nounroll_and_jam", "")
NEST(outer_scalar, "clang loop vectorize(disable)", "")
#endif
