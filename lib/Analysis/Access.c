/* Sorting a region's loads and stores into arrays. */
#include "Shape.h"
#include <string.h>

enum { MAX_PIECES = 27, HALO_BYTES = 256 };

typedef POLLY_LIST(struct group) group_list;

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

/* A load that only gives a size, a base or a row is the check's business. */
static bool is_absorbed(struct model *m, LLVMValueRef load) {
  const struct fact *fact = polly_fact(m, load);
  return fact->hoisted && fact->invariant;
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

static bool is_regular(struct model *m, const struct term *address) {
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

static int add_array(struct model *m, struct polly_array array,
                     LLVMValueRef named_after) {
  array.name =
      polly_unique_name(m, "MemRef", named_after, m->scop->arrays.count);
  return POLLY_PUSH(m->arena, m->scop->arrays, array);
}

bool polly_is_written(struct model *m, LLVMValueRef base) {
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->is_write && m->accesses.at[i]->address.base == base)
      return true;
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
  int array =
      add_array(m,
                (struct polly_array){
                    .base = base, .rank = 1, .strides = {{1, POLLY_NONE}}},
                root);
  POLLY_PUSH(m->arena, access->pieces,
             (struct piece){m->universe, array, NULL});
  return polly_add_lookup_footprint(m, access, base);
}

static struct group key_of(struct model *m, struct location *at) {
  struct group key = {.base = at->base};
  polly_describe_table(m, *at, &key);
  polly_describe_triangle(m, at, &key);
  return key;
}

static bool has_key(const struct group *group, const struct group *key) {
  for (int k = 0; k < key->rows.levels; k++)
    if (group->rows.fields[k] != key->rows.fields[k])
      return false;
  return group->base == key->base && group->rows.levels == key->rows.levels &&
         group->rows.growth == key->rows.growth;
}

/* Of the arrays that `offset` may lie in, the one that begins nearest below. */
static struct group *find_group(struct model *m, const group_list *groups,
                                struct group key, polly_poly offset) {
  struct group *best = NULL;
  uint64_t least = UINT64_MAX;
  for (int i = 0; i < groups->count; i++) {
    struct group *group = &groups->at[i];
    polly_poly start = group->references.at[0].offset;
    if (!has_key(group, &key) ||
        (!key.rows.growth && polly_lie_apart(m, offset, start)))
      continue;
    uint64_t distance = (uint64_t)polly_poly_constant_part(offset) -
                        (uint64_t)polly_poly_constant_part(start) + HALO_BYTES;
    if (!best || distance < least) {
      best = group;
      least = distance;
    }
  }
  return best;
}

static void add_reference(struct model *m, group_list *groups,
                          struct access *access, struct location at) {
  struct group key = key_of(m, &at);
  struct reference r = {
      .access = access,
      .when = at.when,
      .domain = access->domain,
      .bytes = (int64_t)LLVMStoreSizeOfType(m->layout, access->type),
      .path = at.path,
      .offset = at.offset};
  if (at.when)
    r.domain = POLLY_KEEP(m->arena, isl_set_intersect(isl_set_copy(r.domain),
                                                      isl_set_copy(at.when)));
  struct group *group = find_group(m, groups, key, r.offset);
  if (!group) {
    POLLY_PUSH(m->arena, *groups, key);
    group = &groups->at[groups->count - 1];
  }
  group->written |= access->is_write;
  POLLY_PUSH(m->arena, group->references, r);
}

static bool add_references(struct model *m, group_list *groups,
                           struct access *access) {
  if (!is_regular(m, &access->address))
    return false;
  access->grouped = true;
  for (int i = 0; i < polly_count_locations(&access->address); i++)
    add_reference(m, groups, access, polly_location(&access->address, i));
  return true;
}

static const struct group *shape_like(struct model *m, group_list *groups,
                                      const struct access *access) {
  if (!access)
    return NULL;
  struct location at = polly_location(&access->address, 0);
  struct group key = key_of(m, &at);
  struct group *group = find_group(m, groups, key, at.offset);
  return group && polly_find_shape(m, group) ? group : NULL;
}

static bool add_memory_call(struct model *m, group_list *groups,
                            LLVMValueRef call) {
  const struct fact *fact = polly_fact(m, call);
  return polly_lower_memory_call(m, call, shape_like(m, groups, fact->write),
                                 shape_like(m, groups, fact->read)) &&
         add_references(m, groups, fact->write) &&
         (!fact->read || add_references(m, groups, fact->read));
}

struct splitter {
  struct model *m;
  struct access *access;
  int array;
};

static isl_stat add_piece(__isl_take isl_set *when,
                          __isl_take isl_multi_aff *subscripts, void *user) {
  const struct splitter *s = user;
  struct polly_arena *arena = s->m->arena;
  POLLY_PUSH(arena, s->access->pieces,
             (struct piece){POLLY_KEEP(arena, when), s->array,
                            POLLY_KEEP(arena, subscripts)});
  return isl_stat_ok;
}

static bool add_pieces(struct model *m, const struct reference *r, int rank,
                       int array) {
  isl_pw_multi_aff *all = isl_pw_multi_aff_from_domain(
      isl_set_copy(r->when ? r->when : m->universe));
  for (int k = 0; k < rank && isl_pw_multi_aff_n_piece(all) <= MAX_PIECES; k++)
    all = isl_pw_multi_aff_flat_range_product(
        all, isl_pw_multi_aff_from_pw_aff(polly_affine(m, r->subscripts[k])));
  struct splitter s = {m, r->access, array};
  bool done = isl_pw_multi_aff_foreach_piece(all, add_piece, &s) == isl_stat_ok;
  isl_pw_multi_aff_free(all);
  if (r->access->pieces.count > MAX_PIECES)
    return polly_refuse(m, r->access->instruction, "NonAffineAccess",
                        "the subscripts of %s have too many cases",
                        polly_array_name(m, r->access->pointer));
  return done && r->access->pieces.count > 0;
}

static bool agree(const struct access *access, const struct piece *a,
                  const struct piece *b) {
  if (a->array != b->array)
    return false;
  isl_set *where =
      isl_set_intersect(isl_set_copy(b->when), isl_set_copy(access->domain));
  isl_map *own = isl_map_intersect_domain(
      isl_map_from_multi_aff(isl_multi_aff_copy(b->subscripts)), where);
  isl_map *other = isl_map_from_multi_aff(isl_multi_aff_copy(a->subscripts));
  bool same = isl_map_is_subset(own, other) == isl_bool_true;
  isl_map_free(own);
  isl_map_free(other);
  return same;
}

/* LLVM often spells out a subscript's value for the first iteration. */
static void merge_pieces(struct model *m, struct access *access) {
  for (int i = 0; i < access->pieces.count; i++)
    for (int j = access->pieces.count - 1; j >= 0; j--) {
      struct piece *kept = &access->pieces.at[i],
                   *other = &access->pieces.at[j];
      if (i == j || !agree(access, kept, other))
        continue;
      kept->when = POLLY_KEEP(
          m->arena, isl_set_coalesce(isl_set_union(isl_set_copy(kept->when),
                                                   isl_set_copy(other->when))));
      access->pieces.count--;
      memmove(other, other + 1,
              (size_t)(access->pieces.count - j) * sizeof *other);
      i -= j < i;
    }
}

static struct polly_stride stride_of(struct model *m, polly_poly bytes) {
  int64_t factor = polly_poly_content(bytes, 0);
  return (struct polly_stride){
      factor, polly_poly_degree(bytes)
                  ? polly_number(m, polly_poly_divide_by(bytes, factor))
                  : POLLY_NONE};
}

static bool add_group(struct model *m, struct group *group) {
  polly_poly start = polly_take_start(m, group);
  if (!polly_find_shape(m, group))
    return false;
  polly_level_alignments(group);
  struct polly_array array = {
      .kind = group->rows.levels ? POLLY_ARRAY_ROWS : POLLY_ARRAY_MEMORY,
      .base =
          start ? polly_origin_add(m, group->base, POLLY_RECIPE_ADDRESS, start)
                : polly_leaf(m, group->base),
      .rank = group->rank,
      .rows = group->rows};
  if (!start)
    array.lifetime = polly_find_lifetime(m, group);
  for (int k = 0; k < group->rank; k++)
    array.strides[k] = stride_of(m, group->strides[k]);
  int index = add_array(m, array, group->base);
  for (int i = 0; i < group->references.count; i++)
    if (!add_pieces(m, &group->references.at[i], group->rank, index))
      return false;
  return polly_add_footprint(m, group, index);
}

static bool secure(struct model *m, struct access *access) {
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(access->pointer)))
    return polly_refuse(m, access->instruction, "NonSimpleMemoryAccess",
                        "%s is in another address space",
                        polly_array_name(m, access->pointer));
  return (is_regular(m, &access->address) || add_lookup(m, access)) &&
         polly_meet(m, access->address.needs, access->domain,
                    access->instruction);
}

static bool is_waiting(struct model *m, const struct access *access) {
  return access->type && !access->grouped && !access->pieces.count &&
         !is_absorbed(m, access->instruction);
}

static bool add_plain_accesses(struct model *m, group_list *groups,
                               bool only_across_rows) {
  for (int i = 0; i < m->accesses.count; i++) {
    struct access *access = m->accesses.at[i];
    if (is_waiting(m, access) &&
        (!only_across_rows || polly_crosses_rows(access->address.number)) &&
        !add_references(m, groups, access))
      return false;
  }
  return true;
}

/* A loop with an access that has been given its array cannot change. */
static bool is_undecided(struct model *m, const struct block *block) {
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->block == block && m->accesses.at[i]->grouped)
      return false;
  return true;
}

static bool split_flat_loops(struct model *m, group_list *groups) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *access = m->accesses.at[i];
    const struct group *like = is_waiting(m, access) &&
                                       polly_is_header(access->block) &&
                                       is_undecided(m, access->block)
                                   ? shape_like(m, groups, access)
                                   : NULL;
    if (like && (like->written || access->is_write) &&
        !polly_split_flat_loop(m, access, like))
      return false;
  }
  return true;
}

/* The check would find such arrays to overlap, whatever the sizes. */
static bool have_one_shape_each(struct model *m, const group_list *groups) {
  for (const struct group *a = groups->at; a < groups->at + groups->count; a++)
    for (const struct group *b = groups->at; b < a; b++)
      if (has_key(a, b) && (a->written || b->written) &&
          polly_differ_in_shape(a->references.at[0].offset,
                                b->references.at[0].offset))
        return polly_refuse_shapes(m, a, a->references.at);
  return true;
}

static bool add_arrays(struct model *m) {
  group_list groups = {0};
  if (!add_plain_accesses(m, &groups, true) || !split_flat_loops(m, &groups) ||
      !add_plain_accesses(m, &groups, false) ||
      !have_one_shape_each(m, &groups))
    return false;
  for (int i = 0; i < m->accesses.count; i++)
    if (!m->accesses.at[i]->type &&
        !add_memory_call(m, &groups, m->accesses.at[i]->instruction))
      return false;
  for (int i = 0; i < groups.count; i++)
    if (!add_group(m, &groups.at[i]))
      return false;
  for (int i = 0; i < m->accesses.count; i++)
    merge_pieces(m, m->accesses.at[i]);
  return true;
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
        !is_regular(m, &m->accesses.at[i]->address))
      return add_lookup(m, m->accesses.at[i]);
  for (int i = 0; i < m->accesses.count; i++)
    if (!secure(m, m->accesses.at[i]))
      return false;
  return polly_secure_entries(m) && polly_collapse_channels(m) && add_arrays(m);
}
