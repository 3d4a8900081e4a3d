/* How far the source language's types keep accesses apart. */
#include "Model.h"
#include <string.h>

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
  LLVMValueRef type = LLVMGetMetadata(
      access, LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(access)),
                                       "tbaa", strlen("tbaa")));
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
