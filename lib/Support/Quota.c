/* Limits on isl's work. isl counts only allocations and pivots, and a pivot on
 * a large tableau of long numbers can cost a thousand ordinary ones. So the
 * cells that it computes are counted too. */
#include "polly/Isl.h"

/* Hard nests that end well take up to 4 cells for each operation allowed. */
enum { CELLS_PER_OPERATION = 16, CELLS_PER_LONG_BIT = 2 };

/* `ctx` is NULL where there is no limit. ThinLTO runs us in many threads. */
static _Thread_local struct {
  isl_ctx *ctx;
  unsigned long cells_left;
} running;

void polly_quota_begin(isl_ctx *ctx, unsigned long operations) {
  isl_ctx_reset_error(ctx);
  isl_ctx_reset_operations(ctx);
  isl_ctx_set_max_operations(ctx, operations);
  running.ctx = operations ? ctx : NULL;
  running.cells_left = CELLS_PER_OPERATION * operations;
}

enum polly_outcome polly_quota_end(isl_ctx *ctx) {
  enum isl_error error = isl_ctx_last_error(ctx);
  /* Errors that follow from the quota hide it, so ask for one more step. */
  isl_val *probe = isl_val_zero(ctx);
  bool spent = !probe;
  isl_val_free(probe);
  polly_quota_begin(ctx, 0);
  if (error == isl_error_none)
    return POLLY_DONE;
  return spent ? POLLY_OVER_QUOTA : POLLY_FAILED;
}

#ifdef CONURE_WRAPS_ISL
static void charge(unsigned long cells) {
  if (cells <= running.cells_left)
    running.cells_left -= cells;
  else if (running.ctx)
    isl_ctx_set_max_operations(running.ctx, 1);
}

/* The linker sends isl's own calls of these two functions through us. The first
 * follows each change of a row; the second serves numbers past a word. */
void polly_normalize(isl_ctx *ctx, void *row,
                     unsigned length) __asm__("__wrap_isl_seq_normalize");
void polly_real_normalize(isl_ctx *ctx, void *row,
                          unsigned length) __asm__("__real_isl_seq_normalize");
int polly_long_gcd(void *a, void *b, void *gcd) __asm__("__wrap_mp_int_gcd");
int polly_real_long_gcd(void *a, void *b,
                        void *gcd) __asm__("__real_mp_int_gcd");
int mp_int_count_bits(void *number);

void polly_normalize(isl_ctx *ctx, void *row, unsigned length) {
  charge(length);
  polly_real_normalize(ctx, row, length);
}

int polly_long_gcd(void *a, void *b, void *gcd) {
  unsigned long bits = mp_int_count_bits(a) + mp_int_count_bits(b);
  charge(CELLS_PER_LONG_BIT * bits);
  return polly_real_long_gcd(a, b, gcd);
}
#endif
