/* A region's loads and stores, and what must hold of their addresses. */
#include "Shape.h"

static struct access *add_access(struct model *m, LLVMValueRef instruction,
                                 int operand, bool is_write) {
  struct access *access = POLLY_NEW(m->arena, struct access, 1);
  struct block *block = polly_block_of(m->graph, instruction);
  *access =
      (struct access){.instruction = instruction,
                      .pointer = LLVMGetOperand(instruction, operand),
                      .block = block,
                      .is_write = is_write,
                      .alignment = polly_ir_alignment(instruction, operand),
                      .domain = polly_place(m, block)->domain};
  access->address = polly_term(m, access->pointer, block);
  if (!LLVMIsACallInst(instruction))
    access->type =
        LLVMTypeOf(is_write ? LLVMGetOperand(instruction, 0) : instruction);
  POLLY_PUSH(m->arena, m->accesses, access);
  return access;
}

static void note_lifetimes(struct model *m, LLVMValueRef pointer) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (polly_is_intrinsic(user, "lifetime"))
      POLLY_PUSH(m->arena, m->origin->lifetimes, user);
    else if (LLVMIsABitCastInst(user) || LLVMIsAGetElementPtrInst(user))
      note_lifetimes(m, user);
  }
}

static void collect(struct model *m, LLVMValueRef instruction) {
  struct fact *fact = polly_fact(m, instruction);
  if (polly_is_intrinsic(instruction, "lifetime")) {
    LLVMValueRef local =
        LLVMGetOperand(instruction, polly_operand_count(instruction) - 1);
    if (!LLVMIsAConstant(local))
      note_lifetimes(m, polly_root(m->layout, local).pointer);
  }
  if (LLVMIsALoadInst(instruction))
    fact->read = add_access(m, instruction, 0, false);
  if (LLVMIsAStoreInst(instruction) &&
      !polly_table_get(&m->settings->opening.idle, instruction))
    fact->write = add_access(m, instruction, 1, true);
  if (LLVMIsAMemIntrinsic(instruction)) {
    fact->write = add_access(m, instruction, 0, true);
    if (!LLVMIsAMemSetInst(instruction))
      fact->read = add_access(m, instruction, 1, false);
  }
}

bool polly_is_regular(struct model *m, const struct term *address) {
  for (int i = 0; i < polly_count_locations(address); i++) {
    struct location at = polly_location(address, i);
    if (!polly_poly_is_linear(at.offset) &&
        (at.path.levels || !polly_is_packed(m, at.offset)))
      return false;
    for (int k = 0; k < at.path.levels; k++)
      if (!polly_fits_isl(at.path.at[k]))
        return false;
  }
  return address->number;
}

bool polly_is_written(struct model *m, LLVMValueRef base) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct term *address = &m->accesses.at[i]->address;
    bool has_base = address->base == base;
    for (int j = 0; j < address->choices.count; j++)
      has_base |= address->choices.at[j].base == base;
    if (has_base && m->accesses.at[i]->is_write)
      return true;
  }
  return false;
}

static bool add_lookup(struct model *m, struct access *access) {
  LLVMValueRef root = polly_root(m->layout, access->pointer).pointer;
  LLVMValueRef culprit = access->address.culprit;
  access->address = polly_can_hoist(m, root) ? polly_leaf_term(m, root)
                                             : polly_no_term(culprit);
  access->address.culprit = culprit;
  if (access->is_write || !access->type || !access->address.number ||
      polly_is_written(m, access->address.base))
    return polly_refuse(
        m, access->instruction,
        access->address.number ? "NonAffineAccess" : "VariantBasePtr",
        "the address of a %s %s %s",
        access->is_write ? "store to" : "load from",
        polly_array_name(m, access->pointer), polly_explain(m, culprit));
  int base = polly_leaf(m, access->address.base);
  int array = polly_add_array(
      m,
      (struct polly_array){
          .base = base, .rank = 1, .strides = {{1, POLLY_NONE}}},
      root);
  POLLY_PUSH(m->arena, access->pieces,
             (struct piece){m->universe, array, NULL});
  return polly_add_lookup_footprint(m, access, base);
}

static bool secure(struct model *m, struct access *access) {
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(access->pointer)))
    return polly_refuse(m, access->instruction, "NonSimpleMemoryAccess",
                        "%s is in another address space",
                        polly_array_name(m, access->pointer));
  return (polly_is_regular(m, &access->address) || add_lookup(m, access)) &&
         polly_meet(m, access->address.needs, access->domain,
                    access->instruction);
}

/* flang divides a stride by the element's size in one place, and not in
 * another. */
static void unify_strides(struct model *m) {
  int64_t bytes;
  for (int q = 0; q < m->origin->recipes.count; q++) {
    int stride = polly_divided_stride(m, q, &bytes);
    for (int i = 0; stride != POLLY_NONE && i < m->accesses.count; i++) {
      polly_poly *offset = &m->accesses.at[i]->address.number;
      *offset = polly_poly_substitute(
          *offset, stride,
          polly_poly_scale(polly_poly_variable(m->arena, q), bytes));
    }
  }
}

bool polly_find_accesses(struct model *m) {
  for (int i = 0; i < m->blocks.count; i++)
    POLLY_EACH_INSTRUCTION(instruction, m->blocks.at[i]->ref) {
      collect(m, instruction);
      if (polly_allocates(m->graph->host, instruction) &&
          !polly_add_work_array(m, instruction))
        return false;
    }
  unify_strides(m);
  polly_rejoin_tables(m);
  polly_find_steps(m);
  /* An irregular store is the true reason, and not the load beside it. */
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->is_write &&
        !polly_is_regular(m, &m->accesses.at[i]->address))
      return add_lookup(m, m->accesses.at[i]);
  for (int i = 0; i < m->accesses.count; i++)
    if (!secure(m, m->accesses.at[i]))
      return false;
  return polly_secure_entries(m) && polly_collapse_channels(m) &&
         polly_add_arrays(m);
}
