/* A cell that every arm of a test on data stores to is stored to once, with a
 * selection of the arms' values and no guard. */
#include "Variable.h"

struct arms {
  struct model *m;
  struct block *fork;
  const struct access *like;
  POLLY_LIST(struct access *) found;
  struct polly_table seen;
};

static bool is_candidate(const struct arms *arms, const struct access *access) {
  const struct access *like = arms->like;
  return polly_opcode_of(access->instruction) ==
             polly_opcode_of(like->instruction) &&
         !access->fork && access->type == like->type &&
         polly_same_object(access->address, like->address) &&
         polly_poly_equal(access->address.number, like->address.number) &&
         isl_set_is_equal(access->domain,
                          polly_place(arms->m, arms->fork)->domain) ==
             isl_bool_true;
}

static struct access *access_in(const struct arms *arms,
                                const struct block *block) {
  POLLY_EACH_INSTRUCTION(instruction, block->ref) {
    const struct fact *fact = polly_fact(arms->m, instruction);
    struct access *access = arms->like->is_write ? fact->write : fact->read;
    if (access && is_candidate(arms, access))
      return access;
  }
  return NULL;
}

/* Does every way on from `block` come to an access within the arms? */
static bool all_ways_access(struct arms *arms, const struct block *block) {
  struct model *m = arms->m;
  const struct place *place = polly_place(m, block);
  for (int i = 0; i < place->out.count; i++) {
    struct block *to = place->out.at[i]->to;
    if (polly_table_get(&arms->seen, to))
      continue;
    if (to->loop != arms->fork->loop || polly_is_header(to) || to == m->exit ||
        !polly_is_guarded(m, to) ||
        !polly_ir_dominates(m->graph->host, arms->fork->ref, to->ref))
      return false;
    polly_table_put(m->arena, &arms->seen, to, to);
    struct access *access = access_in(arms, to);
    if (access)
      POLLY_PUSH(m->arena, arms->found, access);
    else if (!all_ways_access(arms, to))
      return false;
  }
  return place->out.count > 0;
}

bool polly_is_in_all_arms(struct model *m, const struct access *load) {
  struct block *fork = load->block;
  while (polly_is_guarded(m, fork) && !polly_is_header(fork))
    fork = polly_place(m, fork)->dominator;
  struct arms arms = {m, fork, load, {0}, {0}};
  return !polly_is_guarded(m, fork) && fork->loop == load->block->loop &&
         all_ways_access(&arms, fork);
}

static int position_of(struct model *m, const struct access *access) {
  return polly_fact(m, access->instruction)->position;
}

/* As two fields of a structure are. */
static bool are_apart(struct model *m, const struct access *a,
                      const struct access *b) {
  int64_t bytes;
  return LLVMIsACallInst(b->instruction) == NULL && a->address.number &&
         b->address.number && polly_same_object(a->address, b->address) &&
         polly_poly_is_constant(
             polly_poly_subtract(b->address.number, a->address.number),
             &bytes) &&
         (bytes >= (int64_t)LLVMStoreSizeOfType(m->layout, a->type) ||
          bytes <= -(int64_t)LLVMStoreSizeOfType(m->layout, b->type));
}

/* Does nothing touch the cell on the ways from `store` down to `last`? */
static bool can_wait(struct model *m, const struct access *store,
                     const struct access *last) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *other = m->accesses.at[i];
    if (position_of(m, other) > position_of(m, store) &&
        position_of(m, other) <= position_of(m, last) &&
        polly_share_array(store, other) && !are_apart(m, store, other) &&
        polly_leads_to(m, store->block, other->block,
                       store->block->loop->header))
      return false;
  }
  return true;
}

static void try_to_merge(struct model *m, struct block *fork,
                         const struct access *like) {
  struct arms arms = {m, fork, like, {0}, {0}};
  if (!all_ways_access(&arms, fork) || !arms.found.count)
    return;
  struct access *last = arms.found.at[0];
  for (int i = 0; i < arms.found.count; i++)
    if (position_of(m, arms.found.at[i]) > position_of(m, last))
      last = arms.found.at[i];
  for (int i = 0; i < arms.found.count; i++)
    if (!can_wait(m, arms.found.at[i], last))
      return;
  for (int i = 0; i < arms.found.count; i++) {
    arms.found.at[i]->fork = fork;
    if (arms.found.at[i] != last)
      arms.found.at[i]->merged_into = last;
  }
}

void polly_merge_arms(struct model *m) {
  for (int i = 0; i < m->blocks.count; i++) {
    struct block *fork = m->blocks.at[i];
    const struct place *place = polly_place(m, fork);
    if (place->out.count < 2 || polly_edge_condition(m, place->out.at[0]).exact)
      continue;
    for (int j = 0; j < m->accesses.count; j++) {
      const struct access *store = m->accesses.at[j];
      if (LLVMIsAStoreInst(store->instruction) && !store->fork &&
          store->block->loop == fork->loop && store->block->index > fork->index)
        try_to_merge(m, fork, store);
    }
  }
}

int polly_value_of_arms(struct builder *b, const struct access *last) {
  int value = polly_obtain(b, LLVMGetOperand(last->instruction, 0));
  int bits = b->statement.ops.at[value].value_bits;
  for (int i = 0; i < b->m->accesses.count; i++) {
    const struct access *store = b->m->accesses.at[i];
    if (store->merged_into != last)
      continue;
    int operands[] = {polly_truth(b, polly_block_predicate(b, store->block)),
                      polly_obtain(b, LLVMGetOperand(store->instruction, 0)),
                      value};
    int own = b->statement.ops.at[operands[1]].value_bits;
    bits = !own || (bits && own > bits) ? own : bits;
    value =
        polly_op_add(b, POLLY_OP_SELECT, last->type, POLLY_NONE, 3, operands);
    b->statement.ops.at[value].value_bits = bits;
  }
  return value;
}
