/* Work arrays that an iteration allocates and frees, such as the temporaries of
 * Fortran's array syntax or a local std::vector. They hold nothing from one
 * iteration to the next, so the check allocates each once. */
#include "Model.h"

enum { MAX_POINTERS = 512 };

LLVMValueRef polly_work_array(struct model *m, LLVMValueRef pointer) {
  /* A phi may stand for an address further into the array. */
  for (LLVMValueRef last = NULL; pointer && pointer != last;) {
    last = polly_root(m->layout, pointer).pointer;
    pointer = polly_invariant(m, last);
  }
  return pointer && polly_is_inside(m, pointer) &&
                 polly_allocates(m->graph->host, pointer)
             ? pointer
             : NULL;
}

/* As in the size of a vector. */
static bool is_only_subtracted(LLVMValueRef address) {
  for (LLVMUseRef use = LLVMGetFirstUse(address); use;
       use = LLVMGetNextUse(use))
    if (!polly_is_pointer_difference(LLVMGetUser(use)))
      return false;
  return true;
}

/* Not a select: that might be invariant, and so pass for another array. */
static bool passes_on(LLVMValueRef user) {
  return LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user) ||
         LLVMIsAPHINode(user);
}

static bool lets_escape(struct model *m, LLVMValueRef user,
                        LLVMValueRef pointer, const struct block *made) {
  const struct block *block = polly_block_of(m->graph, user);
  if (!block)
    return false;
  if (LLVMIsAPHINode(user))
    return polly_is_header(block) && polly_loop_has(block->loop, made);
  if (LLVMIsAStoreInst(user))
    return LLVMGetOperand(user, 0) == pointer;
  if (LLVMIsAPtrToIntInst(user))
    return !is_only_subtracted(user);
  return !passes_on(user) && !LLVMIsALoadInst(user) && !LLVMIsAICmpInst(user) &&
         !LLVMIsAMemIntrinsic(user) && !polly_frees(m->graph->host, user) &&
         !(LLVMIsACallInst(user) &&
           polly_classify_call(m->graph->host, user).kind == CALL_HINT);
}

/* Lists all that uses the address. False if it may outlive the iteration. */
static bool find_users(struct model *m, LLVMValueRef allocation,
                       value_list *users) {
  const struct block *made = polly_block_of(m->graph, allocation);
  struct polly_table seen = {0};
  POLLY_PUSH(m->arena, *users, allocation);
  for (int i = 0; i < users->count; i++)
    for (LLVMUseRef use = i == 0 || passes_on(users->at[i])
                              ? LLVMGetFirstUse(users->at[i])
                              : NULL;
         use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      if (lets_escape(m, user, users->at[i], made) ||
          users->count == MAX_POINTERS)
        return false;
      if (!polly_table_get(&seen, user))
        POLLY_PUSH(m->arena, *users, user);
      polly_table_put(m->arena, &seen, user, user);
    }
  return true;
}

bool polly_manages_work_array(struct model *m, LLVMValueRef call) {
  if (polly_block_of(m->graph, call)->loop == m->start->parent)
    return false;
  if (polly_frees(m->graph->host, call))
    return polly_work_array(m, LLVMGetOperand(call, 0));
  if (LLVMIsAInvokeInst(call) &&
      !((struct block *)polly_table_get(&m->graph->by_ref,
                                        LLVMGetUnwindDest(call)))
           ->doomed)
    return false;
  return polly_allocates(m->graph->host, call) && polly_invariant(m, call) &&
         find_users(m, call, &(value_list){0});
}

/* The blocks that can follow the region, short of its next start. */
static struct polly_table blocks_after(struct model *m) {
  struct polly_table seen = {0};
  POLLY_LIST(const struct block *) todo = {0};
  POLLY_PUSH(m->arena, todo, m->exit);
  while (todo.count) {
    const struct block *block = todo.at[--todo.count];
    if (block == m->start->header || polly_table_get(&seen, block))
      continue;
    polly_table_put(m->arena, &seen, block, m);
    for (int i = 0; i < block->out.count; i++)
      POLLY_PUSH(m->arena, todo, block->out.at[i]->to);
  }
  return seen;
}

bool polly_add_work_array(struct model *m, LLVMValueRef allocation) {
  struct polly_table after = blocks_after(m);
  value_list users = {0};
  find_users(m, allocation, &users);
  for (int i = 0; i < users.count; i++) {
    const struct block *block = polly_block_of(m->graph, users.at[i]);
    if (block && polly_table_get(&after, block))
      return polly_refuse(m, allocation, "FuncCall",
                          "the loop allocates memory that is used after it");
  }
  POLLY_PUSH(m->arena, m->origin->work_arrays, allocation);
  return polly_hoist(m, allocation);
}
