/* What the source of a random kernel relies on. */
#ifndef CONURE_PRELUDE_H
#define CONURE_PRELUDE_H
#include "kernel.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL EXPORTED __attribute__((noinline))
/* Not optimized, so that all the compile time goes to the kernel. */
#define ENTRY(name)                                                            \
  __attribute__((optnone)) static void name##_entry(const struct call *call)
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define DESCRIBE(name, size_count)                                             \
  EXPORTED const struct description name##_description;                        \
  const struct description name##_description = {                              \
      name##_entry,          name##_arrays,         name##_trials,             \
      LENGTH(name##_arrays), LENGTH(name##_trials), size_count}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define STRUCTURES(type)                                                       \
  struct type##_2 {                                                            \
    type m0, m1;                                                               \
  };                                                                           \
  struct type##_3 {                                                            \
    type m0, m1, m2;                                                           \
  }
STRUCTURES(float);
STRUCTURES(double);
STRUCTURES(int8_t);
STRUCTURES(uint8_t);
STRUCTURES(int16_t);
STRUCTURES(uint16_t);
STRUCTURES(int32_t);
STRUCTURES(uint32_t);
STRUCTURES(int64_t);
STRUCTURES(uint64_t);

static inline struct float_2 mix_float_2(struct float_2 sum, struct float_2 a,
                                         struct float_2 b) {
  struct float_2 result = {sum.m0 + a.m0 * b.m0 - a.m1 * b.m1,
                           sum.m1 + a.m0 * b.m1 + a.m1 * b.m0};
  return result;
}

#define MIX_3(type, wide)                                                      \
  static inline struct type##_3 mix_##type##_3(                                \
      struct type##_3 sum, struct type##_3 a, struct type##_3 b) {             \
    struct type##_3 result = {(type)(sum.m0 + (wide)a.m1 * b.m2),              \
                              (type)(sum.m1 - (wide)a.m2 * b.m0),              \
                              (type)(sum.m2 + (wide)a.m0 * b.m1)};             \
    return result;                                                             \
  }
MIX_3(float, float)
MIX_3(uint8_t, unsigned)
MIX_3(uint16_t, unsigned)

static inline int clamp(int index, int last) {
  return MIN(MAX(index, 0), last);
}

/* Defined for every argument, NaN too. */
static inline int quantize(double x) {
  return (int)MIN(MAX(x * 2048, -30000), 30000);
}

static inline int quantizef(float x) {
  return (int)MIN(MAX(x * 2048, -30000), 30000);
}

#ifdef __cplusplus
#include <utility>
#include <vector>

#define SWAP(a, b) std::swap(a, b)

static void *next_block;

// Puts a vector on the driver's memory, between its guard pages.
template <class T> struct Borrower {
  using value_type = T;
  Borrower() = default;
  template <class U> Borrower(const Borrower<U> &) {}
  T *allocate(size_t) { return static_cast<T *>(next_block); }
  void deallocate(T *, size_t) {}
  void construct(T *) {}
  bool operator==(const Borrower &) const { return true; }
  bool operator!=(const Borrower &) const { return false; }
};

template <class T> using Vector = std::vector<T, Borrower<T>>;

template <class T> Vector<T> vector_at(void *block, size_t count) {
  next_block = block;
  return Vector<T>(count);
}

template <class T> Vector<T> vector_of(const call *call, int array) {
  return vector_at<T>(call->arrays[array], call->bytes[array] / sizeof(T));
}

template <class T>
std::vector<Vector<T>> vectors_of(const call *call, int array, long rows,
                                  size_t width) {
  auto table =
      static_cast<void **>(row_table(call, array, rows, width * sizeof(T)));
  std::vector<Vector<T>> result;
  for (long row = 0; row < rows; row++)
    result.push_back(vector_at<T>(table[row], width));
  return result;
}
#else
#define SWAP(a, b)                                                             \
  do {                                                                         \
    __typeof__(a) held = (a);                                                  \
    (a) = (b);                                                                 \
    (b) = held;                                                                \
  } while (0)
#endif

#endif
