/* Tells LLVM what the run-time check has established: that arrays are apart. */
#include "Emitter.h"
#include <string.h>

static LLVMValueRef scope_list(const struct polly_emitter *e,
                               LLVMMetadataRef *scopes, int count) {
  return LLVMMetadataAsValue(e->context,
                             LLVMMDNodeInContext2(e->context, scopes, count));
}

/* Each array that is written has an alias scope; the rest share the last. */
void polly_scopes_prepare(struct polly_emitter *e) {
  const struct polly_scop *scop = e->site->scop;
  int count = scop->arrays.count + e->plan->storage.count + 1;
  bool *is_written = POLLY_NEW(e->arena, bool, count);
  for (int s = 0; s < scop->statements.count; s++) {
    int array = scop->statements.at[s].write.array;
    is_written[array] = scop->arrays.at[array].kind != POLLY_ARRAY_TEMPORARY;
  }
  for (int s = 0; s < e->plan->storage.count; s++)
    is_written[scop->arrays.count + s] = e->plan->storage.at[s]->bytes != NULL;
  is_written[count - 1] = true;

  LLVMValueRef domain = LLVMMetadataAsValue(
      e->context, polly_metadata_node(e, "polly.alias.scope.domain", NULL));
  LLVMMetadataRef *scopes = POLLY_NEW(e->arena, LLVMMetadataRef, count);
  LLVMMetadataRef *others = POLLY_NEW(e->arena, LLVMMetadataRef, count);
  for (int i = 0; i < count; i++)
    if (is_written[i])
      scopes[i] = polly_metadata_node(
          e, polly_arena_printf(e->arena, "polly.alias.scope.%d", i), domain);
  e->scopes = POLLY_NEW(e->arena, LLVMValueRef, count);
  e->unscopes = POLLY_NEW(e->arena, LLVMValueRef, count);
  for (int i = 0; i < count; i++) {
    int own = is_written[i] ? i : count - 1, other_count = 0;
    for (int j = 0; j < count; j++)
      if (is_written[j] && j != own)
        others[other_count++] = scopes[j];
    e->scopes[i] = scope_list(e, &scopes[own], 1);
    e->unscopes[i] = scope_list(e, others, other_count);
  }
}

LLVMValueRef polly_in_scope(const struct polly_emitter *e,
                            const struct polly_cell *cell,
                            LLVMValueRef access) {
  int index = e->site->scop->arrays.count;
  if (!cell)
    index += e->plan->storage.count;
  else if (cell->storage)
    index += cell->storage->index;
  else
    index = cell->reference->array;
  const char *kinds[] = {"alias.scope", "noalias"};
  LLVMValueRef lists[] = {e->scopes[index], e->unscopes[index]};
  for (int i = 0; i < 2; i++)
    LLVMSetMetadata(
        access,
        LLVMGetMDKindIDInContext(e->context, kinds[i], strlen(kinds[i])),
        lists[i]);
  return access;
}
