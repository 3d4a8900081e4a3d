/* How far the source language's types keep accesses apart. */
#include "Model.h"
#include <string.h>

static LLVMValueRef tag_of(LLVMValueRef access) {
  return LLVMGetMetadata(
      access, LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(access)),
                                       "tbaa", strlen("tbaa")));
}

static const char *type_name(struct model *m, LLVMValueRef type) {
  unsigned length;
  const char *name = LLVMGetNumOperands(type) && LLVMGetOperand(type, 0)
                         ? LLVMGetMDString(LLVMGetOperand(type, 0), &length)
                         : NULL;
  return name ? polly_arena_printf(m->arena, "%.*s", (int)length, name) : "";
}

/* flang names the root of a routine's types before it renames an external one.
 */
static bool is_own_root(struct model *m, const char *root) {
  size_t length;
  const char *symbol = LLVMGetValueName2(
      LLVMGetBasicBlockParent(m->start->header->ref), &length);
  const char *routine = strrchr(root, ' ') ? strrchr(root, ' ') + 1 : root;
  return strcmp(routine, symbol) == 0 ||
         strcmp(polly_arena_printf(m->arena, "%s_", routine),
                polly_arena_printf(m->arena, "_QP%s", symbol)) == 0;
}

/* flang's type for a dummy argument holds within one call. Once the routine is
 * inlined, a load may read what another of its calls has written. */
static bool is_inlined_dummy(struct model *m, LLVMValueRef access) {
  LLVMValueRef type = tag_of(access);
  bool is_dummy = false;
  while (type && LLVMGetNumOperands(type) >= 3 &&
         LLVMIsAMDNode(LLVMGetOperand(type, 1))) {
    is_dummy |= strcmp(type_name(m, type), "dummy arg data") == 0;
    type = LLVMGetOperand(type, 1);
  }
  return is_dummy && !is_own_root(m, type_name(m, type));
}

bool polly_types_differ(struct model *m, LLVMValueRef load,
                        LLVMValueRef store) {
  return polly_ir_types_differ(m->graph->host, load, store) &&
         !is_inlined_dummy(m, load) && !is_inlined_dummy(m, store);
}

/* Not a field, nor a Fortran integer. */
static bool may_be_plain_int(struct model *m, const struct access *access) {
  LLVMValueRef tag = tag_of(access->instruction);
  const char *name = tag ? type_name(m, LLVMGetOperand(tag, 0)) : "int";
  return access->type == LLVMInt32TypeInContext(m->llvm) &&
         !access->extra_depth &&
         (strcmp(name, "int") == 0 || strcmp(name, "omnipotent char") == 0);
}

static bool is_size(struct model *m, const struct access *access) {
  LLVMValueRef same = polly_fact(m, access->instruction)->invariant;
  return same && polly_fact(m, same)->hoisted && polly_fact(m, same)->leaf;
}

static bool is_restricted(LLVMValueRef argument) {
  static const char name[] = "noalias";
  LLVMValueRef function = LLVMGetParamParent(argument);
  unsigned i = 0;
  while (LLVMGetParam(function, i) != argument)
    i++;
  return LLVMGetEnumAttributeAtIndex(
      function, i + 1, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

bool polly_may_be_errno(struct model *m, const struct access *access) {
  LLVMValueRef cell = access->pointer;
  size_t length;
  if (!may_be_plain_int(m, access) || is_size(m, access) ||
      polly_root(m->layout, cell).pointer != cell || LLVMIsAAllocaInst(cell) ||
      !polly_invariant(m, cell) || polly_work_array(m, cell))
    return false;
  if (LLVMIsAConstant(cell))
    return strcmp(LLVMGetValueName2(cell, &length), "errno") == 0;
  for (LLVMUseRef use = LLVMGetFirstUse(cell); use; use = LLVMGetNextUse(use))
    if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)))
      return false;
  return !LLVMIsAArgument(cell) || !is_restricted(cell);
}
