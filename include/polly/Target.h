/* The machine that a function is compiled for, as plain numbers. */
#ifndef POLLY_TARGET_H
#define POLLY_TARGET_H
#include <stdbool.h>

struct polly_target {
  int vector_bits;    /* the widest that we may use; 0: none */
  int preferred_bits; /* what LLVM's own vectorizer uses */
  int registers;      /* vector or floating-point registers */
  /* The narrowest element, in bits, that loads and stores can mask cheaply;
   * 0 if there is none. */
  int maskable_bits;
  /* The widest vector that one instruction permutes by lane numbers, or 0. */
  int permuted_bits;
  bool has_fma;
  bool has_memory_operands; /* arithmetic can load without a register */
  /* LLVM's vectorizer keeps a sum in order by taking its fused multiplications
   * apart, so -O3's bits depend on which terms it puts in vectors. */
  bool unfuses_sums;
  bool reorders_maxima;    /* it vectorizes a running fmax or fmin */
  bool folds_masked_loads; /* into an operation that has the same mask */
  int fma_latency;         /* cycles */
  int fma_ports;           /* full-width multiplications started per cycle */
  int line_bytes;
  long l1_bytes, l2_bytes;
  bool may_allocate; /* malloc, free and errno may be used */
  bool may_fork;     /* we can pass the caller's state to other threads */
};

/* Level 1 caches have at least so many ways, and a way is a page. */
enum { POLLY_L1_WAYS = 8, POLLY_L1_WAY_BYTES = 4096 };

/* For 0 bits, there is nothing to mask. */
static inline bool polly_can_mask(const struct polly_target *target, int bits) {
  return !bits || (target->maskable_bits && bits >= target->maskable_bits);
}

#endif
