/* Reading one integer instruction. */
#ifndef POLLY_ANALYSIS_ARITHMETIC_H
#define POLLY_ANALYSIS_ARITHMETIC_H
#include "Model.h"

/* An instruction, with the terms of its first two operands. */
struct operation {
  struct model *m;
  LLVMValueRef instruction;
  const struct block *block;
  unsigned bits;
  struct polly_flags flags;
  struct term left, right;
  bool by_constant;
  int64_t constant;
  bool invariant; /* it is better off as a leaf than as an atom */
};

/* Arithmetic.c. A term that needs what both operands need. */
struct term polly_term_from(const struct operation *op, polly_poly number,
                            bool is_signed, bool is_unsigned);
void polly_read_as(struct operation *op, bool is_signed);

/* Division.c. The first two are of the left operand. */
polly_poly polly_floor_remainder(const struct operation *op, int64_t modulus);
polly_poly polly_by_sign(const struct operation *op, polly_poly if_positive,
                         polly_poly if_negative);
struct term polly_quotient_term(struct operation *op, bool is_signed);
struct term polly_remainder_term(struct operation *op, bool is_signed);
struct term polly_shift_right_term(struct operation *op, bool is_signed);
struct term polly_mask_term(struct operation *op);

#endif
