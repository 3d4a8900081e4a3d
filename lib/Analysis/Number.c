/* Operations for the integers that the model sees through: functions of the
 * counters, and the offsets of look-ups. */
#include "Variable.h"

enum { MAX_ADDENDS = 32 };

static LLVMTypeRef offset_type(const struct builder *b) {
  return LLVMInt64TypeInContext(b->m->llvm);
}

static int combine(struct builder *b, enum polly_opcode opcode,
                   LLVMTypeRef type, int first, int second) {
  if (first == POLLY_NONE)
    return second;
  return polly_op_add(b, opcode, type, POLLY_NONE, 2, (int[]){first, second});
}

static int resize(struct builder *b, int op, LLVMTypeRef type) {
  if (b->statement.ops.at[op].type.bits == (int)LLVMGetIntTypeWidth(type))
    return op;
  return polly_op_add(b, POLLY_OP_RESIZE, type, POLLY_NONE, 1, &op);
}

static int fixed_number(struct builder *b, polly_poly p, LLVMTypeRef type) {
  int origin = polly_number(b->m, p);
  return resize(
      b, polly_op_add(b, POLLY_OP_INVARIANT, offset_type(b), origin, 0, NULL),
      type);
}

static isl_aff *affine_of(const struct builder *b, polly_poly p) {
  return POLLY_KEEP(b->m->arena, polly_first_piece(polly_affine(b->m, p)));
}

static int affine_number(struct builder *b, polly_poly p, LLVMTypeRef type) {
  int op = polly_op_add(b, POLLY_OP_INDEX, type, POLLY_NONE, 0, NULL);
  b->statement.ops.at[op].index = affine_of(b, p);
  return op;
}

static int monomial_number(struct builder *b, struct polly_monomial monomial,
                           LLVMTypeRef type) {
  struct polly_monomial fixed = {.coefficient = monomial.coefficient};
  int product = POLLY_NONE;
  for (int i = 0; i < monomial.degree; i++)
    if (monomial.variables[i] < 0)
      product = combine(
          b, POLLY_OP_MUL, type, product,
          affine_number(b, polly_counter(b->m, -monomial.variables[i]), type));
    else
      fixed.variables[fixed.degree++] = monomial.variables[i];
  if (product != POLLY_NONE && !fixed.degree && fixed.coefficient == 1)
    return product;
  return combine(
      b, POLLY_OP_MUL, type, product,
      fixed_number(b, polly_poly_monomial(b->m->arena, fixed), type));
}

/* Invariants stay out of isl, which would limit their magnitude. */
int polly_index_number(struct builder *b, LLVMValueRef value,
                       LLVMTypeRef type) {
  struct model *m = b->m;
  const struct block *user =
      b->point.loop->header ? b->point.loop->header : m->exit;
  struct term t = polly_term(m, value, user);
  polly_meet(m, t.needs, b->statement.domain, value);
  polly_poly plain = polly_poly_shift(polly_poly_varying_part(t.number),
                                      polly_poly_constant_part(t.number));
  if (polly_poly_equal(plain, t.number) && polly_fits_isl(plain))
    return affine_number(b, plain, type);
  int sum = POLLY_NONE;
  for (int i = 0; i < t.number->count; i++)
    sum = combine(b, POLLY_OP_ADD, type, sum,
                  monomial_number(b, t.number->at[i], type));
  return sum;
}

/* A look-up's bytes: multiples of some operations, plus the affine `steps`. */
struct offset {
  struct builder *b;
  const struct block *block;
  int count, operands[POLLY_MAX_OPERANDS];
  int64_t *scales;
  polly_poly steps;
  int budget;
};

static bool add_steps(struct offset *o, polly_poly steps) {
  steps = polly_poly_add(o->steps, steps);
  if (!polly_fits_isl(steps))
    return false;
  o->steps = steps;
  return true;
}

/* A constant, or counters. The check may be asked whether they fit an int, but
 * not whether they fit a narrow type, which is often meant to wrap around. */
static polly_poly as_steps(const struct offset *o, LLVMValueRef value) {
  struct model *m = o->b->m;
  LLVMValueRef whole = LLVMIsATruncInst(value)
                           ? polly_resolve(m, LLVMGetOperand(value, 0))
                           : value;
  if (!LLVMIsAConstantInt(value) &&
      !(polly_is_inside(m, whole) && polly_is_index(m, whole, o->block)))
    return NULL;
  struct term t = polly_term(m, value, o->block);
  unsigned bits = polly_width(value);
  if ((t.needs && !t.needs->met_in) ||
      polly_poly_degree(polly_poly_fixed_part(t.number)) ||
      !polly_fits_isl(t.number))
    return NULL;
  if (!t.is_signed && bits < 32)
    return NULL;
  t = bits < 64 ? polly_as_signed(m, t, bits) : t;
  /* Its needs may have been met for fewer iterations than these. */
  return t.number && polly_meet(m, t.needs, o->b->statement.domain, value)
             ? t.number
             : NULL;
}

static void add_multiple(struct offset *o, LLVMValueRef value, int64_t scale);

static bool add_operands(struct offset *o, LLVMValueRef value, int64_t scale) {
  LLVMOpcode opcode = polly_opcode_of(value);
  struct polly_flags flags = polly_ir_flags(value);
  bool is_exact = flags.no_signed_wrap || polly_width(value) == 64;
  int64_t factor = 1;
  if ((opcode == LLVMAdd && is_exact) || flags.disjoint) {
    add_multiple(o, LLVMGetOperand(value, 1), scale);
  } else if ((opcode == LLVMMul || opcode == LLVMShl) && is_exact) {
    if (!polly_is_number(LLVMGetOperand(value, 1), &factor) || factor < 0 ||
        (opcode == LLVMShl && factor >= POLLY_COEFFICIENT_BITS))
      return false;
    factor = opcode == LLVMShl ? INT64_C(1) << factor : factor;
  } else if (opcode != LLVMSExt &&
             !(opcode == LLVMZExt && flags.non_negative)) {
    return false;
  }
  if (!polly_is_integer(LLVMGetOperand(value, 0)) ||
      __builtin_mul_overflow(scale, factor, &scale))
    return false;
  add_multiple(o, LLVMGetOperand(value, 0), scale);
  return true;
}

static int multiple(struct builder *b, int op, int64_t scale) {
  LLVMTypeRef type = offset_type(b);
  return combine(
      b, POLLY_OP_MUL, type, resize(b, op, type),
      fixed_number(b, polly_poly_constant(b->m->arena, scale), type));
}

/* Adds `scale` times `value`, which is read as signed. */
static void add_multiple(struct offset *o, LLVMValueRef value, int64_t scale) {
  struct builder *b = o->b;
  value = polly_resolve(b->m, value);
  if (add_steps(o, polly_poly_scale(as_steps(o, value), scale)) ||
      (--o->budget > 0 && polly_is_inside(b->m, value) &&
       add_operands(o, value, scale)))
    return;
  int own = polly_obtain(b, value);
  if (o->count == POLLY_MAX_OPERANDS) {
    o->count--;
    int last = multiple(b, o->operands[o->count], o->scales[o->count]);
    own =
        combine(b, POLLY_OP_ADD, offset_type(b), last, multiple(b, own, scale));
    scale = 1;
  }
  o->operands[o->count] = own;
  o->scales[o->count++] = scale;
}

int polly_look_up(struct builder *b, const struct access *lookup,
                  struct polly_access *read) {
  struct model *m = b->m;
  LLVMTypeRef type = offset_type(b);
  struct offset o = {b, lookup->block, .scales = read->scales,
                     .steps = polly_poly_constant(m->arena, 0),
                     .budget = MAX_ADDENDS};
  LLVMValueRef root = polly_root(m->layout, lookup->pointer).pointer;
  for (LLVMValueRef at = lookup->pointer; at != root;
       at = LLVMGetOperand(at, 0)) {
    struct displacement d;
    if (!polly_displacement(m->layout, at, &d))
      polly_refuse(m, lookup->instruction, "NonAffineAccess",
                   "the address of a look-up cannot be followed");
    add_multiple(&o, LLVMConstInt(type, (uint64_t)d.constant, true), 1);
    for (int i = 0; i < d.count; i++)
      add_multiple(&o, d.indices[i], d.scales[i]);
  }
  int op = polly_op_add(b, POLLY_OP_LOOKUP, lookup->type, read->origin, o.count,
                        o.operands);
  b->statement.ops.at[op].index = affine_of(b, o.steps);
  return op;
}
