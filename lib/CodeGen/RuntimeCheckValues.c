/* The state of the check, and the invariants that it computes again. */
#include "RuntimeCheck.h"
#include "polly/Analyses.h"

struct checker polly_checker(const struct polly_region *region,
                             LLVMBuilderRef builder,
                             LLVMBasicBlockRef give_up) {
  struct polly_arena *arena = region->scop->arena;
  const struct polly_origin *origin = region->origin;
  LLVMContextRef llvm =
      LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(region->entry)));
  struct checker c = {
      .region = region,
      .origin = origin,
      .arena = arena,
      .builder = builder,
      .llvm = llvm,
      .layout = LLVMGetModuleDataLayout(
          LLVMGetGlobalParent(LLVMGetBasicBlockParent(region->entry))),
      .i64 = LLVMInt64TypeInContext(llvm),
      .give_up = give_up,
      .invariants = POLLY_NEW(arena, LLVMValueRef, origin->values.count + 1),
      .limited = POLLY_NEW(arena, bool, origin->values.count)};
  for (int i = 0; i < origin->premises.count; i++)
    if (origin->premises.at[i].kind == POLLY_PREMISE_RUNS)
      polly_table_put(arena, &c.pending, origin->premises.at[i].value, arena);
  for (int i = 0; i < origin->work_arrays.count; i++)
    polly_table_put(arena, &c.pending, origin->work_arrays.at[i], arena);
  return c;
}

static bool is_true(LLVMValueRef test) {
  return LLVMIsAConstantInt(test) && LLVMConstIntGetZExtValue(test);
}

LLVMValueRef polly_check_either(struct checker *c, LLVMValueRef a,
                                LLVMValueRef b) {
  if (LLVMIsAConstantInt(a) || a == b)
    return is_true(a) ? a : b;
  return LLVMBuildSelect(c->builder, a, LLVMConstAllOnes(LLVMTypeOf(a)), b, "");
}

/* A select, so that a test that has failed hides any poison in later ones. */
void polly_require(struct checker *c, LLVMValueRef test) {
  if (!c->give_up || is_true(test))
    return;
  c->topics.at[c->topic].is_tested = true;
  c->passed = c->passed ? LLVMBuildSelect(c->builder, c->passed, test,
                                          LLVMConstNull(LLVMTypeOf(test)), "")
                        : test;
}

void polly_require_less(struct checker *c, struct number a, struct number b,
                        bool or_equal) {
  polly_require(c, LLVMBuildICmp(c->builder, or_equal ? LLVMIntSLE : LLVMIntSLT,
                                 a.value, b.value, ""));
}

LLVMBasicBlockRef polly_check_block(struct checker *c, const char *name) {
  return LLVMInsertBasicBlockInContext(c->llvm, c->give_up, name);
}

void polly_check_branch(struct checker *c) {
  if (!c->passed)
    return;
  LLVMBasicBlockRef next = polly_check_block(c, "polly.check");
  LLVMBuildCondBr(c->builder, c->passed, next, c->give_up);
  LLVMPositionBuilderAtEnd(c->builder, next);
  c->passed = NULL;
}

static int operands_of(LLVMValueRef instruction) {
  return LLVMGetNumOperands(instruction) -
         (LLVMIsACallInst(instruction) != NULL);
}

LLVMValueRef polly_check_value(struct checker *c, LLVMValueRef invariant) {
  LLVMValueRef same = polly_table_get(&c->origin->hoisted, invariant);
  if (same != invariant)
    return same ? polly_check_value(c, same) : invariant;
  LLVMValueRef copy = polly_table_get(&c->copies, invariant);
  if (!copy) {
    copy = polly_ir_copy_bare(invariant);
    for (int i = 0; i < operands_of(invariant); i++)
      LLVMSetOperand(copy, i,
                     polly_check_value(c, LLVMGetOperand(invariant, i)));
    LLVMInsertIntoBuilder(c->builder, copy);
    polly_table_put(c->arena, &c->copies, invariant, copy);
  }
  return copy;
}

bool polly_value_is_ready(struct checker *c, LLVMValueRef invariant) {
  LLVMValueRef same = polly_table_get(&c->origin->hoisted, invariant);
  if (same != invariant)
    return !same || polly_value_is_ready(c, same);
  for (int i = 0;
       !polly_table_get(&c->copies, invariant) && i < operands_of(invariant);
       i++)
    if (!polly_value_is_ready(c, LLVMGetOperand(invariant, i)))
      return false;
  return !polly_table_get(&c->pending, invariant);
}

bool polly_origin_is_ready(struct checker *c, int origin) {
  struct polly_recipe recipe = c->origin->recipes.at[origin];
  if (recipe.kind == POLLY_RECIPE_LENGTH)
    return polly_table_get(&c->copies, &c->origin->values.at[origin]);
  return polly_value_is_ready(c, c->origin->values.at[origin]) &&
         (!recipe.number || polly_poly_is_ready(c, recipe.number)) &&
         (!recipe.divisor || polly_poly_is_ready(c, recipe.divisor));
}

bool polly_poly_is_ready(struct checker *c, polly_poly p) {
  for (int i = 0; i < p->count; i++)
    for (int j = 0; j < p->at[i].degree; j++)
      if (!polly_origin_is_ready(c, p->at[i].variables[j]))
        return false;
  return true;
}

static LLVMValueRef displace(struct checker *c, LLVMValueRef base,
                             LLVMValueRef offset) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(c->llvm);
  base = LLVMBuildBitCast(c->builder, base, LLVMPointerType(byte, 0), "");
  return LLVMBuildGEP2(c->builder, byte, base, &offset, 1, "");
}

LLVMValueRef polly_check_load(struct checker *c, LLVMTypeRef type,
                              LLVMValueRef base, LLVMValueRef offset) {
  LLVMValueRef address = LLVMBuildBitCast(c->builder, displace(c, base, offset),
                                          LLVMPointerType(type, 0), "");
  LLVMValueRef load = LLVMBuildLoad2(c->builder, type, address, "");
  LLVMSetAlignment(load, 1);
  return load;
}

LLVMValueRef polly_check_origin(struct checker *c, int origin) {
  struct polly_recipe recipe = c->origin->recipes.at[origin];
  LLVMValueRef value = c->origin->values.at[origin];
  if (c->invariants[origin])
    return c->invariants[origin];
  if (recipe.kind == POLLY_RECIPE_NUMBER)
    value = polly_check_poly(c, recipe.number).value;
  else
    value = polly_check_value(c, value);
  if (recipe.kind == POLLY_RECIPE_ADDRESS)
    value = displace(c, value, polly_check_poly(c, recipe.number).value);
  return c->invariants[origin] = value;
}
