/* Repeats the source's instructions on scalars or on vectors. */
#include "Emitter.h"
#include "polly/Analyses.h"
#include "polly/Build.h"
#include <llvm/Config/llvm-config.h>

struct operation {
  struct polly_emitter *e;
  const struct polly_work *work;
  const struct polly_op *op;
  const LLVMValueRef *values;
};

static LLVMValueRef origin_of(const struct polly_emitter *e,
                              const struct polly_op *op) {
  return e->site->originals[op->origin];
}

/* LLVM's SLP vectorizer goes wrong where it sees certain extensions. Given
 * copies of an unsigned conversion, ours or the source's, it drops a sign
 * extension before them. In 19 it narrows a signed comparison to a
 * zero-extended operand. */
static bool misleads_slp(const struct polly_emitter *e,
                         const struct polly_op *op, LLVMValueRef operand) {
  LLVMValueRef origin = origin_of(e, op);
  if (LLVMIsAICmpInst(origin))
    return LLVM_VERSION_MAJOR == 19 && LLVMIsAZExtInst(operand) &&
           op->type.kind != POLLY_TYPE_OTHER &&
           LLVMGetICmpPredicate(origin) >= LLVMIntSGT;
  return LLVMIsAUIToFPInst(origin) && op->type.kind == POLLY_TYPE_FLOAT &&
         (e->block->shape.copies * e->block->shape.lanes > 1 ||
          !LLVMIsAZExtInst(operand));
}

static LLVMValueRef clone(struct polly_emitter *e, const struct polly_op *op,
                          const LLVMValueRef *operands) {
  LLVMValueRef copy = polly_ir_copy_bare(origin_of(e, op));
  for (int i = 0; i < op->operand_count; i++) {
    LLVMValueRef operand = operands[i];
    if (misleads_slp(e, op, operand))
      operand = LLVMBuildAnd(e->builder, operand,
                             polly_hidden_ones(e, LLVMTypeOf(operand)), "");
    LLVMSetOperand(copy, i, operand);
  }
  LLVMInsertIntoBuilder(e->builder, copy);
  return copy;
}

static LLVMValueRef build_without_origin(const struct polly_emitter *e,
                                         const struct polly_op *op,
                                         LLVMValueRef *operands, int width) {
  bool is_float = op->type.kind == POLLY_TYPE_FLOAT;
  switch (op->opcode) {
  case POLLY_OP_FMA:
    return polly_intrinsic_of(e, "llvm.fmuladd", operands, 3);
  case POLLY_OP_SELECT:
    return LLVMBuildSelect(e->builder, operands[0], operands[1], operands[2],
                           "");
  case POLLY_OP_ADD:
    return LLVMBuildAdd(e->builder, operands[0], operands[1], "");
  case POLLY_OP_MUL:
    return LLVMBuildBinOp(e->builder, is_float ? LLVMFMul : LLVMMul,
                          operands[0], operands[1], "");
  case POLLY_OP_NOT:
    return (is_float ? LLVMBuildFNeg : LLVMBuildNot)(e->builder, operands[0],
                                                     "");
  default:
    return LLVMBuildIntCast2(
        e->builder, operands[0],
        polly_widened(polly_scalar_type(e, op->type), width), true, "");
  }
}

static LLVMValueRef build_intrinsic(const struct polly_emitter *e,
                                    const struct polly_op *op,
                                    LLVMValueRef *operands, LLVMTypeRef type) {
  unsigned id = LLVMGetIntrinsicID(LLVMGetCalledValue(origin_of(e, op)));
  if (!id)
    return polly_intrinsic(e, "llvm.sqrt", operands[0], NULL);
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(e->module, id, &type, 1);
  /* A flag such as that of abs stays a scalar. */
  for (int i = 0; i < op->operand_count; i++)
    if (polly_lane_count(LLVMGetParam(callee, i)) == 1)
      operands[i] = polly_lane(e, operands[i], 0);
  return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(callee), callee,
                        operands, op->operand_count, "");
}

static LLVMValueRef build_vector(const struct polly_emitter *e,
                                 const struct polly_op *op,
                                 LLVMValueRef *operands, LLVMTypeRef type) {
  LLVMValueRef origin = origin_of(e, op);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(origin);
  switch (opcode) {
  case LLVMCall:
    return build_intrinsic(e, op, operands, type);
  case LLVMSelect:
    return LLVMBuildSelect(e->builder, operands[0], operands[1], operands[2],
                           "");
  case LLVMICmp:
    return LLVMBuildICmp(e->builder, LLVMGetICmpPredicate(origin), operands[0],
                         operands[1], "");
  case LLVMFCmp:
    return LLVMBuildFCmp(e->builder, LLVMGetFCmpPredicate(origin), operands[0],
                         operands[1], "");
  case LLVMFNeg:
    return LLVMBuildFNeg(e->builder, operands[0], "");
  case LLVMFreeze:
    return LLVMBuildFreeze(e->builder, operands[0], "");
  default:
    return LLVMIsACastInst(origin)
               ? LLVMBuildCast(e->builder, opcode, operands[0], type, "")
               : LLVMBuildBinOp(e->builder, opcode, operands[0], operands[1],
                                "");
  }
}

/* A shift by 16 or more would be poison in 16 bits. */
static bool is_narrowed(const struct operation *operation, int index) {
  const struct polly_op *op = operation->op;
  const struct polly_op *ops = operation->work->ops;
  if (op->opcode == POLLY_OP_RESIZE || op->opcode > POLLY_OP_MINMAX ||
      polly_work_lane_bits(operation->work, index) != 16 ||
      ops[op->operands[op->opcode == POLLY_OP_SELECT]].type.bits == 16)
    return false;
  if (op->origin == POLLY_NONE)
    return op->opcode == POLLY_OP_ADD;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(origin_of(operation->e, op));
  if (opcode != LLVMShl && opcode != LLVMLShr && opcode != LLVMAShr)
    return true;
  int amount_bits = ops[op->operands[1]].value_bits;
  return amount_bits && amount_bits <= 5;
}

static LLVMValueRef build_narrow(const struct polly_emitter *e,
                                 const struct polly_op *op,
                                 LLVMValueRef *operands, int width) {
  LLVMTypeRef narrow =
      LLVMVectorType(LLVMInt16TypeInContext(e->context), width);
  LLVMTypeRef wide = LLVMTypeOf(operands[op->opcode == POLLY_OP_SELECT]);
  for (int i = 0; i < op->operand_count; i++)
    if (LLVMTypeOf(operands[i]) == wide)
      operands[i] = LLVMBuildTrunc(e->builder, operands[i], narrow, "");
  LLVMValueRef value = op->origin == POLLY_NONE
                           ? build_without_origin(e, op, operands, width)
                           : build_vector(e, op, operands, narrow);
  return op->opcode == POLLY_OP_COMPARE
             ? value
             : LLVMBuildSExt(e->builder, value, wide, "");
}

/* No processor divides vectors of integers, but doubles do it exactly. Half a
 * unit keeps the quotient further from a whole number than rounding moves it.
 */
static LLVMValueRef divide_as_doubles(const struct polly_emitter *e,
                                      LLVMOpcode opcode,
                                      const LLVMValueRef *operands) {
  LLVMBuilderRef b = e->builder;
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  int width = polly_lane_count(operands[0]);
  LLVMTypeRef real = LLVMDoubleTypeInContext(e->context);
  LLVMValueRef reals[2];
  for (int i = 0; i < 2; i++)
    reals[i] = LLVMBuildCast(b, is_signed ? LLVMSIToFP : LLVMUIToFP,
                             operands[i], LLVMVectorType(real, width), "");
  LLVMValueRef half = polly_intrinsic(
      e, "llvm.copysign", polly_spread(e, LLVMConstReal(real, 0.5), width),
      reals[0]);
  LLVMValueRef inverse = LLVMBuildFDiv(
      b, polly_spread(e, LLVMConstReal(real, 1), width), reals[1], "");
  LLVMValueRef quotient = LLVMBuildCast(
      b, is_signed ? LLVMFPToSI : LLVMFPToUI,
      LLVMBuildFMul(b, LLVMBuildFAdd(b, reals[0], half, ""), inverse, ""),
      LLVMTypeOf(operands[0]), "");
  return opcode == LLVMSDiv || opcode == LLVMUDiv
             ? quotient
             : LLVMBuildSub(b, operands[0],
                            LLVMBuildMul(b, quotient, operands[1], ""), "");
}

static LLVMValueRef build(const struct operation *operation, int index,
                          LLVMValueRef *operands, int width) {
  struct polly_emitter *e = operation->e;
  const struct polly_op *op = operation->op;
  for (int i = op->opcode == POLLY_OP_SELECT; i < op->operand_count; i++)
    operands[i] = polly_spread(e, operands[i], width);
  if (width > 1 && e->block->shape.lanes > 1 && is_narrowed(operation, index))
    return build_narrow(e, op, operands, width);
  if (op->origin == POLLY_NONE)
    return build_without_origin(e, op, operands, width);
  LLVMValueRef extremum = polly_emit_tie_keeping(e, origin_of(e, op), operands);
  if (extremum)
    return extremum;
  if (width == 1)
    return clone(e, op, operands);
  if (polly_work_divides_as_doubles(operation->work, index))
    return divide_as_doubles(e, LLVMGetInstructionOpcode(origin_of(e, op)),
                             operands);
  LLVMValueRef value = build_vector(
      e, op, operands, polly_widened(polly_scalar_type(e, op->type), width));
  polly_copy_flags(origin_of(e, op), value);
  return value;
}

/* Values with no vector type are not kept: each use computes its own, once,
 * in `computed`. */
static LLVMValueRef in_lane(const struct operation *operation, int index,
                            LLVMValueRef lane, LLVMValueRef *computed) {
  struct polly_emitter *e = operation->e;
  const struct polly_op *op = &operation->work->ops[index];
  LLVMValueRef operands[POLLY_MAX_OPERANDS] = {0};
  for (int i = 0; i < op->operand_count; i++) {
    int from = op->operands[i];
    operands[i] = operation->values[from];
    if (!operands[i]) {
      if (!computed[from])
        computed[from] = in_lane(operation, from, lane, computed);
      operands[i] = computed[from];
    } else if (operation->work->ops[from].type.kind != POLLY_TYPE_OTHER &&
               polly_lane_count(operands[i]) > 1) {
      operands[i] = LLVMBuildExtractElement(e->builder, operands[i], lane, "");
    }
  }
  return clone(e, op, operands);
}

/* The width of the widest vector that operation `index` depends on. A value
 * that was not kept differs from lane to lane. */
static int input_width(const struct operation *operation, int index) {
  const struct polly_op *op = &operation->work->ops[index];
  int width = 1;
  for (int i = 0; i < op->operand_count; i++) {
    int operand = op->operands[i], own = 1;
    if (!operation->values[operand])
      own = operation->e->block->shape.lanes;
    else if (operation->work->ops[operand].type.kind != POLLY_TYPE_OTHER)
      own = polly_lane_count(operation->values[operand]);
    width = own > width ? own : width;
  }
  return width;
}

/* Runs the source's scalar instruction in each lane of `mask`. The other lanes
 * of the result are those of `rest`, if given. */
static LLVMValueRef lane_by_lane(const struct operation *operation, int index,
                                 int width, LLVMValueRef mask,
                                 LLVMValueRef rest) {
  struct polly_emitter *e = operation->e;
  struct polly_type type = operation->op->type;
  bool has_result = type.kind != POLLY_TYPE_OTHER;
  bool is_odd = type.kind == POLLY_TYPE_INTEGER && type.bits != 8 * type.bytes;
  LLVMTypeRef element = is_odd
                            ? LLVMIntTypeInContext(e->context, 8 * type.bytes)
                            : polly_scalar_type(e, type);
  struct polly_detour any = polly_detour_begin(e, polly_any(e, mask));
  if (any.branch && (rest || operation->op->guard != POLLY_NONE))
    polly_expect(any.branch, false);
  LLVMValueRef results = NULL;
  if (has_result) {
    /* One slot serves the whole block, which keeps the frame small. */
    LLVMTypeRef all = LLVMVectorType(element, width);
    struct polly_key key = {{POLLY_WORD(all)}};
    results = polly_recall(e, key);
    if (!results)
      results = polly_remember(e, key, polly_stack_slot(e, all));
    LLVMBuildStore(e->builder,
                   rest ? rest : LLVMConstNull(LLVMGetAllocatedType(results)),
                   results);
  }

  LLVMValueRef lane = polly_count_begin(e, polly_i64(e, 0));
  struct polly_detour own = polly_detour_begin(
      e, polly_lane_count(mask) > 1
             ? LLVMBuildExtractElement(e->builder, mask, lane, "")
             : NULL);
  LLVMValueRef value =
      in_lane(operation, index, lane, POLLY_NEW(e->arena, LLVMValueRef, index));
  if (has_result) {
    LLVMValueRef first = LLVMBuildPointerCast(e->builder, results,
                                              LLVMPointerType(element, 0), "");
    LLVMBuildStore(e->builder,
                   is_odd ? LLVMBuildZExt(e->builder, value, element, "")
                          : value,
                   LLVMBuildGEP2(e->builder, element, first, &lane, 1, ""));
  }
  polly_detour_end(e, own, NULL, NULL);
  polly_count_end(e, lane, polly_i64(e, 1), polly_i64(e, width - 1), true);

  value = has_result ? LLVMBuildLoad2(e->builder, LLVMGetAllocatedType(results),
                                      results, "")
                     : NULL;
  if (is_odd)
    value =
        LLVMBuildTrunc(e->builder, value,
                       LLVMVectorType(polly_scalar_type(e, type), width), "");
  return polly_detour_end(e, any, value, rest);
}

static LLVMValueRef emit_scalar_only(const struct operation *operation,
                                     int index, int width, LLVMValueRef guard) {
  struct polly_emitter *e = operation->e;
  const struct polly_op *op = operation->op;
  if (width == 1) {
    struct polly_detour detour = polly_detour_begin(e, polly_any(e, guard));
    LLVMValueRef operands[POLLY_MAX_OPERANDS] = {0};
    for (int i = 0; i < op->operand_count; i++)
      operands[i] = operation->values[op->operands[i]];
    return polly_detour_end(e, detour, clone(e, op, operands), NULL);
  }
  if (op->type.kind == POLLY_TYPE_OTHER && !op->sets_errno)
    return NULL;
  return lane_by_lane(operation, index, width, guard, NULL);
}

/* The library differs from the instruction only below zero. */
static LLVMValueRef emit_library_sqrt(const struct operation *operation,
                                      int index, LLVMValueRef guard) {
  struct polly_emitter *e = operation->e;
  LLVMValueRef argument = operation->values[operation->op->operands[0]];
  LLVMValueRef root = polly_intrinsic(e, "llvm.sqrt", argument, NULL);
  LLVMValueRef is_negative =
      LLVMBuildFCmp(e->builder, LLVMRealOLT, argument,
                    LLVMConstNull(LLVMTypeOf(argument)), "");
  is_negative = LLVMBuildFreeze(e->builder, is_negative, "");
  return lane_by_lane(operation, index, polly_lane_count(argument),
                      polly_both(e, guard, is_negative), root);
}

LLVMValueRef polly_emit_operation(struct polly_emitter *e,
                                  const struct polly_work *work, int index,
                                  const LLVMValueRef *values,
                                  LLVMValueRef guard) {
  const struct polly_op *op = &work->ops[index];
  struct operation operation = {e, work, op, values};
  int width = input_width(&operation, index);
  if (op->opcode == POLLY_OP_SQRT && op->sets_errno && width > 1)
    return emit_library_sqrt(&operation, index, guard);
  if (op->opcode == POLLY_OP_SCALAR || op->sets_errno)
    return emit_scalar_only(&operation, index, width, guard);

  bool may_trap =
      op->opcode == POLLY_OP_DIVIDE && op->type.kind == POLLY_TYPE_INTEGER;
  struct polly_key key = {{op->opcode + ((uintptr_t)op->type.bits << 8),
                           op->origin, POLLY_WORD(may_trap ? guard : NULL)}};
  LLVMValueRef operands[POLLY_MAX_OPERANDS] = {0};
  for (int i = 0; i < op->operand_count; i++) {
    operands[i] = values[op->operands[i]];
    key.words[3 + i] = POLLY_WORD(operands[i]);
  }
  LLVMValueRef known = polly_recall(e, key);
  if (known)
    return known;
  if (may_trap && guard) {
    /* The dividend of an instance that does not run may be poison. */
    guard = width == 1 ? polly_any(e, guard) : guard;
    operands[0] = LLVMBuildFreeze(e->builder, operands[0], "");
    LLVMValueRef divisor = operands[1];
    if (!LLVMIsAConstantInt(divisor) || LLVMIsNull(divisor) ||
        divisor == LLVMConstAllOnes(LLVMTypeOf(divisor)))
      operands[1] =
          polly_select(e, guard, divisor,
                       polly_ramp(polly_scalar_type(e, op->type), 1, 0, 1));
  }
  return polly_remember(e, key, build(&operation, index, operands, width));
}
