/* The terms of integer instructions. Sums, products and truncations respect
 * congruence; whatever else reads a value must know it not to have wrapped. */
#include "Arithmetic.h"

struct term polly_term_from(const struct operation *op, polly_poly number,
                            bool is_signed, bool is_unsigned) {
  return (struct term){
      .number = number,
      .is_signed = is_signed,
      .is_unsigned = is_unsigned,
      .needs = polly_need_both(op->m, op->left.needs, op->right.needs)};
}

static struct term ring_result(const struct operation *op, polly_poly number) {
  bool is_signed =
      op->flags.no_signed_wrap && op->left.is_signed && op->right.is_signed;
  bool is_unsigned = op->flags.no_unsigned_wrap && op->left.is_unsigned &&
                     op->right.is_unsigned;
  return polly_with_low_needs(
      op->m, polly_term_from(op, number, is_signed, is_unsigned),
      polly_need_both(op->m, polly_low_needs(op->left),
                      polly_low_needs(op->right)));
}

void polly_read_as(struct operation *op, bool is_signed) {
  struct term (*as)(struct model *, struct term, unsigned) =
      is_signed ? polly_as_signed : polly_as_unsigned;
  op->left = as(op->m, op->left, op->bits);
  op->right = as(op->m, op->right, op->bits);
  op->by_constant = polly_poly_is_constant(op->right.number, &op->constant);
}

static struct term shift_left(struct operation *op) {
  if (!op->by_constant && polly_poly_is_fixed(op->right.number) &&
      (!op->invariant || !polly_poly_degree(op->left.number))) {
    op->right = polly_as_signed(op->m, op->right, op->bits);
    op->right.is_unsigned = true;
    return ring_result(
        op, polly_poly_multiply(op->left.number,
                                polly_power_of_two(op->m, op->right.number)));
  }
  if (!op->by_constant || op->constant < 0 || op->constant >= op->bits ||
      op->constant > 62)
    return polly_no_term(op->instruction);
  polly_poly kept =
      polly_poly_wrap(op->left.number, op->bits - (unsigned)op->constant);
  if (!polly_poly_equal(kept, op->left.number))
    op->flags = (struct polly_flags){0};
  return ring_result(op, polly_poly_scale(kept, INT64_C(1) << op->constant));
}

/* Are the bits of a constant known to be clear in the other operand? */
static bool fills_gap(const struct operation *op) {
  int64_t content = polly_poly_content(op->left.number, 0);
  return op->by_constant && op->constant >= 0 &&
         op->constant < (content & -content);
}

static struct term disjunction(struct operation *op) {
  if (!op->flags.disjoint && !fills_gap(op))
    return polly_no_term(op->instruction);
  op->flags.no_signed_wrap = op->flags.no_unsigned_wrap = true;
  return ring_result(op, polly_poly_add(op->left.number, op->right.number));
}

static struct term flip(struct operation *op) {
  polly_poly p = op->left.number;
  if (op->by_constant && op->constant == -1)
    return polly_term_from(op, polly_poly_shift(polly_poly_scale(p, -1), -1),
                           op->left.is_signed, false);
  if (!op->by_constant || op->constant != 1)
    return polly_no_term(op->instruction);
  polly_poly odd = polly_poly_scale(polly_floor_remainder(op, 2), 2);
  return polly_term_from(op, polly_poly_subtract(polly_poly_shift(p, 1), odd),
                         op->left.is_signed, op->left.is_unsigned);
}

static struct term extremum(struct operation *op, bool is_signed,
                            bool is_maximum) {
  struct model *m = op->m;
  polly_read_as(op, is_signed);
  polly_poly a = op->left.number, b = op->right.number;
  struct term t = polly_term_from(op, a, is_signed, !is_signed);
  polly_poly excess = polly_poly_subtract(a, b);
  bool is_trip_count = is_maximum && op->by_constant &&
                       polly_poly_is_fixed(a) &&
                       polly_is_idle_maximum(m, op->instruction, op->constant);
  if (!op->invariant && !is_trip_count) {
    isl_set *larger = POLLY_KEEP(m->arena, polly_non_negative(m, excess));
    t.number = polly_choose(m, larger, is_maximum ? a : b, is_maximum ? b : a);
    return t;
  }

  if (!is_trip_count)
    return polly_no_term(op->instruction);
  t.needs =
      polly_need_both(m, t.needs, polly_need_range(m, excess, 0, INT64_MAX));
  return t;
}

static struct term magnitude(struct operation *op) {
  op->left = polly_as_signed(op->m, op->left, op->bits);
  polly_poly p = op->left.number;
  if (op->invariant)
    return polly_no_term(op->instruction);
  return polly_term_from(op, polly_by_sign(op, p, polly_poly_scale(p, -1)),
                         false, true);
}

static struct term saturated_difference(struct operation *op) {
  polly_read_as(op, false);
  op->left.number = polly_poly_subtract(op->left.number, op->right.number);
  op->left.is_unsigned = false;
  if (op->invariant)
    return polly_no_term(op->instruction);
  polly_poly zero = polly_poly_constant(op->m->arena, 0);
  return polly_term_from(op, polly_by_sign(op, op->left.number, zero), false,
                         true);
}

static struct term intrinsic(struct operation *op) {
  LLVMValueRef call = op->instruction;
  if (polly_is_intrinsic(call, "smax") || polly_is_intrinsic(call, "smin"))
    return extremum(op, true, polly_is_intrinsic(call, "smax"));
  if (polly_is_intrinsic(call, "umax") || polly_is_intrinsic(call, "umin"))
    return extremum(op, false, polly_is_intrinsic(call, "umax"));
  if (polly_is_intrinsic(call, "abs"))
    return magnitude(op);
  return polly_is_intrinsic(call, "usub.sat") ? saturated_difference(op)
                                              : polly_no_term(call);
}

static struct term binary(struct operation *op, LLVMOpcode opcode) {
  polly_poly a = op->left.number, b = op->right.number;
  switch (opcode) {
  case LLVMAdd:
    return ring_result(op, polly_poly_add(a, b));
  case LLVMSub:
    return ring_result(op, polly_poly_subtract(a, b));
  case LLVMMul:
    return ring_result(op, polly_poly_multiply(a, b));
  case LLVMShl:
    return shift_left(op);
  case LLVMAShr:
  case LLVMLShr:
    return polly_shift_right_term(op, opcode == LLVMAShr);
  case LLVMSDiv:
  case LLVMUDiv:
    return polly_quotient_term(op, opcode == LLVMSDiv);
  case LLVMSRem:
  case LLVMURem:
    return polly_remainder_term(op, opcode == LLVMSRem);
  case LLVMAnd:
    return polly_mask_term(op);
  case LLVMOr:
    return disjunction(op);
  case LLVMXor:
    return flip(op);
  default:
    return intrinsic(op);
  }
}

/* Of an i1 that is the low bit of an integer: that bit. */
static struct term low_bit(struct operation *op, LLVMValueRef source) {
  op->left = polly_term(op->m, source, op->block);
  return op->left.number
             ? polly_term_from(op, polly_floor_remainder(op, 2), false, true)
             : op->left;
}

static struct term truth_as_number(const struct operation *op, int64_t truth) {
  struct model *m = op->m;
  LLVMValueRef test = LLVMGetOperand(op->instruction, 0);
  bool outcome;
  if (polly_likely_outcome(m, test, &outcome))
    return polly_given(
        m, test, -outcome,
        polly_term(m,
                   LLVMConstInt(LLVMTypeOf(op->instruction),
                                (uint64_t)(outcome * truth), true),
                   NULL));
  struct condition c = op->invariant ? (struct condition){0}
                                     : polly_condition(m, test, op->block);
  if (!c.exact)
    return polly_no_term(op->instruction);
  return (struct term){
      .number = polly_choose(m, c.holds, polly_poly_constant(m->arena, truth),
                             polly_poly_constant(m->arena, 0)),
      .is_signed = true,
      .is_unsigned = truth > 0,
      .needs = c.needs};
}

static struct term extension(struct operation *op, struct term t, unsigned from,
                             bool is_signed) {
  struct need *low = t.needs;
  if (is_signed || (op->flags.non_negative && !t.is_unsigned)) {
    t = polly_as_signed(op->m, t, from);
    t.is_unsigned |= !is_signed;
  } else {
    t = polly_as_unsigned(op->m, t, from);
    t.is_signed = true;
  }
  return from == 32 ? polly_with_low_needs(op->m, t, low) : t;
}

static struct term cast(struct operation *op, LLVMOpcode opcode) {
  LLVMValueRef source = LLVMGetOperand(op->instruction, 0);
  if (!polly_is_integer(source))
    return polly_no_term(op->instruction);
  unsigned from = polly_width(source);
  if (op->bits == 1 && opcode == LLVMTrunc)
    return low_bit(op, source);
  if (from == 1 && opcode != LLVMFreeze)
    return truth_as_number(op, opcode == LLVMZExt ? 1 : -1);
  /* Narrow unsigned values often have their top bit set. */
  if (opcode == LLVMZExt && from < 32 && op->invariant &&
      !op->flags.non_negative)
    return polly_no_term(op->instruction);
  struct term t = polly_term(op->m, source, op->block);
  if (opcode == LLVMSExt || opcode == LLVMZExt)
    return extension(op, t, from, opcode == LLVMSExt);
  /* A frozen leaf is still itself; any other value may have been poison. */
  if (opcode == LLVMFreeze && polly_fact(op->m, source)->leaf)
    return t;
  if (op->bits <= 32)
    t.needs = polly_low_needs(t);
  t.number = polly_poly_wrap(t.number, op->bits);
  t.is_signed = t.is_unsigned = false;
  return t;
}

static struct term pointer_difference(struct operation *op, LLVMValueRef end,
                                      LLVMValueRef begin) {
  op->left = polly_term(op->m, end, op->block);
  op->right = polly_term(op->m, begin, op->block);
  if (op->left.base && polly_same_object(op->left, op->right))
    return polly_term_from(
        op, polly_poly_subtract(op->left.number, op->right.number), false,
        false);
  return op->invariant ? polly_no_term(op->instruction)
                       : polly_row_length(op->m, end, begin, op->instruction);
}

struct term polly_integer_term(struct model *m, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  struct operation op = {.m = m,
                         .instruction = instruction,
                         .block = polly_block_of(m->graph, instruction),
                         .bits = polly_width(instruction),
                         .flags = polly_ir_flags(instruction),
                         .invariant = !polly_is_inside(m, instruction) ||
                                      polly_invariant(m, instruction) != NULL};
  if (opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt ||
      opcode == LLVMFreeze)
    return cast(&op, opcode);
  bool is_binary = LLVMIsABinaryOperator(instruction) ||
                   (LLVMIsAIntrinsicInst(instruction) &&
                    polly_operand_count(instruction) == 2);
  if (!is_binary || op.bits == 1)
    return polly_no_term(instruction);
  LLVMValueRef left = LLVMGetOperand(instruction, 0),
               right = LLVMGetOperand(instruction, 1);
  if (polly_is_pointer_difference(instruction) &&
      op.bits == 8 * LLVMPointerSize(m->layout))
    return pointer_difference(&op, LLVMGetOperand(left, 0),
                              LLVMGetOperand(right, 0));
  op.left = polly_term(m, left, op.block);
  if (!op.left.number)
    return op.left;
  op.right = polly_term(m, right, op.block);
  if (!op.right.number)
    return op.right;
  op.by_constant = polly_poly_is_constant(op.right.number, &op.constant);
  return binary(&op, opcode);
}
