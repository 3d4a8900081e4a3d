/* Sorting accesses into arrays. */
#include "Shape.h"

enum { HALO_BYTES = 256 };

typedef POLLY_LIST(struct group) group_list;

/* A load that only gives a size, a base or a row is the check's business. */
static bool is_absorbed(struct model *m, LLVMValueRef load) {
  const struct fact *fact = polly_fact(m, load);
  return fact->hoisted && fact->invariant;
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
  if (!polly_is_regular(m, &access->address))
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
  int index = polly_add_array(m, array, group->base);
  for (int i = 0; i < group->references.count; i++)
    if (!polly_add_pieces(m, &group->references.at[i], group->rank, index))
      return false;
  return polly_add_footprint(m, group, index);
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

bool polly_add_arrays(struct model *m) {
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
    polly_merge_pieces(m, m->accesses.at[i]);
  return true;
}
