/* The memory that a region touches, and which parts of it might overlap. */
#include "Shape.h"

enum { MAX_RIVALS = 256 };

isl_set *polly_occasion(struct model *m, isl_set *domain) {
  isl_set *when = polly_table_get(&m->occasions, domain);
  if (!when) {
    when = POLLY_KEEP(m->arena, isl_set_coalesce(isl_set_gist(
                                    isl_set_params(isl_set_copy(domain)),
                                    isl_set_copy(m->context))));
    polly_table_put(m->arena, &m->occasions, domain, when);
  }
  return isl_set_plain_is_universe(when) == isl_bool_true ? NULL : when;
}

/* Does the last subscript only pick fields of a structure? */
static bool has_fields(const struct group *group) {
  int last = group->rank - 1;
  if (last < group->rows.levels || polly_poly_degree(group->strides[last]))
    return false;
  for (int i = 0; i < group->references.count; i++)
    if (polly_poly_degree(group->references.at[i].subscripts[last]))
      return false;
  return true;
}

static bool same_or_apart(const struct polly_box *a,
                          const struct polly_box *b) {
  return (a->first_byte == b->first_byte && a->end_byte == b->end_byte) ||
         a->end_byte <= b->first_byte || b->end_byte <= a->first_byte;
}

/* Two accesses to a written array must share all of their bytes or none. */
static bool cells_are_whole(struct model *m, const struct group *group,
                            const struct polly_footprint *footprint) {
  int64_t last = 0;
  if (footprint->rank == group->rank && group->rank > group->rows.levels)
    polly_poly_is_constant(group->strides[group->rank - 1], &last);
  bool is_constant =
      last && !polly_poly_degree(group->strides[group->rank - 1]);
  for (int i = 0; i < footprint->boxes.count; i++)
    for (int j = 0; j <= i; j++)
      if (!same_or_apart(&footprint->boxes.at[i], &footprint->boxes.at[j]) ||
          (is_constant && group->references.at[i].bytes > last))
        return polly_refuse(m, group->references.at[i].access->instruction,
                            "DifferentArrayElementSize",
                            "%s is accessed in pieces that partly overlap",
                            polly_array_name(m, group->base));
  return true;
}

/* The pointers of the first level. */
static void add_table(struct model *m, const struct polly_footprint *rows) {
  struct polly_footprint table = {.base = rows->base,
                                  .holds_pointers = true,
                                  .rank = 1,
                                  .strides = {rows->strides[0]}};
  for (int i = 0; i < rows->boxes.count; i++) {
    struct polly_box box = rows->boxes.at[i];
    box.first_byte = rows->rows.fields[0];
    box.end_byte = box.first_byte + LLVMPointerSize(m->layout);
    POLLY_PUSH(m->arena, table.boxes, box);
  }
  POLLY_PUSH(m->arena, m->origin->footprints, table);
}

static bool describe_rows(struct model *m, const struct group *group,
                          struct polly_footprint *footprint) {
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    for (int k = 0; k < group->rows.levels; k++)
      if (footprint->boxes.at[i].subscripts[k].span)
        footprint->boxes.at[i].subscripts[k].span->picks_rows = true;
    if (!polly_picks_box(m, r->domain, r->subscripts, group->rows.levels))
      return polly_refuse(
          m, r->access->instruction, "VariantBasePtr",
          "the rows of %s that are used do not form a rectangle",
          polly_array_name(m, r->access->pointer));
  }
  if (group->rows.levels == 1 && footprint->rank == 2 &&
      !polly_poly_degree(group->strides[1]) && !footprint->holds_pointers)
    footprint->columns = polly_ragged_columns(m, group);
  if (!group->rows.growth)
    add_table(m, footprint);
  return true;
}

static void add_stores(struct model *m, const struct group *group, int array,
                       const struct polly_footprint *whole) {
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    if (!r->access->is_write)
      continue;
    struct polly_stored *stored = POLLY_NEW(m->arena, struct polly_stored, 1);
    *stored = (struct polly_stored){
        *whole, polly_fact(m, r->access->instruction)->position};
    stored->footprint.written = false;
    stored->footprint.columns = NULL;
    stored->footprint.boxes.at = &whole->boxes.at[i];
    stored->footprint.boxes.count = 1;
    POLLY_PUSH(m->arena, m->written,
               (struct store){r->access, stored, array, r->when, r->domain,
                              r->subscripts});
  }
}

bool polly_add_footprint(struct model *m, const struct group *group,
                         int array) {
  struct polly_footprint footprint = {.base = m->scop->arrays.at[array].base,
                                      .written = group->written,
                                      .rows = group->rows,
                                      .holds_pointers = true,
                                      .rank = group->rank - has_fields(group)};
  for (int k = 0; k < footprint.rank; k++)
    footprint.strides[k] = group->strides[k];
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    struct polly_box box = {.when = polly_occasion(m, r->domain)};
    for (int k = 0; k < footprint.rank; k++)
      if (!(box.subscripts[k] = polly_interval(m, r->domain, r->subscripts[k]))
               .offset)
        return false;
    if (footprint.rank < group->rank)
      box.first_byte = polly_poly_constant_part(polly_poly_multiply(
          r->subscripts[footprint.rank], group->strides[footprint.rank]));
    box.end_byte = box.first_byte + r->bytes;
    footprint.holds_pointers &=
        LLVMGetTypeKind(r->access->type) == LLVMPointerTypeKind;
    POLLY_PUSH(m->arena, footprint.boxes, box);
  }
  if (group->rows.levels && !describe_rows(m, group, &footprint))
    return false;
  add_stores(m, group, array, &footprint);
  POLLY_PUSH(m->arena, m->origin->footprints, footprint);
  return !group->written || cells_are_whole(m, group, &footprint);
}

static struct polly_footprint bytes_at(struct model *m, int base, int64_t first,
                                       int64_t end) {
  struct polly_footprint footprint = {.base = base};
  POLLY_PUSH(m->arena, footprint.boxes,
             (struct polly_box){.first_byte = first, .end_byte = end});
  return footprint;
}

struct polly_footprint polly_cell_footprint(struct model *m,
                                            LLVMValueRef load) {
  struct polly_footprint cell =
      bytes_at(m, polly_leaf(m, LLVMGetOperand(load, 0)), 0,
               (int64_t)LLVMStoreSizeOfType(m->layout, LLVMTypeOf(load)));
  cell.holds_pointers = polly_is_pointer(load);
  return cell;
}

void polly_protect_cell(struct model *m, LLVMValueRef load) {
  POLLY_PUSH(m->arena, m->origin->footprints, polly_cell_footprint(m, load));
}

static bool bases_differ(struct model *m, LLVMValueRef a, LLVMValueRef b) {
  if (m->settings->ignore_aliasing)
    return polly_root(m->layout, a).pointer != polly_root(m->layout, b).pointer;
  return polly_ir_objects_differ(m->graph->host, a, b);
}

/* A store that LLVM's own analyses cannot keep from a look-up, or NULL. */
static const struct access *rival_of(struct model *m,
                                     const struct access *lookup) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *write = m->accesses.at[i];
    if (write->is_write &&
        !polly_ir_types_differ(m->graph->host, lookup->instruction,
                               write->instruction) &&
        (write->address.path.levels || !write->address.base ||
         !bases_differ(m, lookup->address.base, write->address.base)))
      return write;
  }
  return NULL;
}

/* If an inner nest sees the subscript as affine, it is better off alone. */
static bool is_affine_further_in(struct model *m, const struct access *lookup) {
  const struct block *cause = polly_block_of(m->graph, lookup->address.culprit);
  const struct loop *nest = lookup->block->loop;
  nest = nest->height > 1 ? nest : nest->parent;
  return cause && polly_depth(m, nest) > 1 && !polly_loop_has(nest, cause);
}

bool polly_add_lookup_footprint(struct model *m, struct access *lookup,
                                int base) {
  LLVMValueRef root = m->origin->values.at[base];
  const struct access *rival = rival_of(m, lookup);
  bool is_global = LLVMIsAGlobalVariable(root);
  if (!rival || (is_global && LLVMIsGlobalConstant(root)))
    return true;
  bool is_defined = is_global && LLVMGetInitializer(root) &&
                    (LLVMGetLinkage(root) == LLVMExternalLinkage ||
                     LLVMGetLinkage(root) == LLVMInternalLinkage);
  struct polly_footprint footprint = bytes_at(
      m, base, 0,
      (int64_t)LLVMStoreSizeOfType(
          m->layout, is_defined ? LLVMGlobalGetValueType(root) : lookup->type));
  if (!is_defined && (is_affine_further_in(m, lookup) ||
                      !(footprint.offset = polly_bound_lookup(m, lookup))))
    return polly_refuse(
               m, lookup->instruction, "NonAffineAccess",
               "the subscript of %s %s, so it may reach what is stored in %s",
               polly_array_name(m, lookup->pointer),
               polly_explain(m, lookup->address.culprit),
               polly_array_name(m, rival->pointer)) ||
           polly_hint(m,
                      "declare the pointers restrict, or clamp the subscript");
  POLLY_PUSH(m->arena, m->origin->footprints, footprint);
  return true;
}

static bool follows_pointers(const struct polly_footprint *footprint) {
  return footprint->rows.levels && !footprint->rows.growth;
}

bool polly_may_overlap(struct model *m, const struct polly_footprint *a,
                       const struct polly_footprint *b) {
  if ((follows_pointers(a) || follows_pointers(b)) &&
      !m->settings->ignore_aliasing)
    return true;
  return !bases_differ(m, m->origin->values.at[a->base],
                       m->origin->values.at[b->base]);
}

static bool is_in_one_cell(const struct access *access) {
  return access->address.base && !access->address.path.levels &&
         polly_poly_is_fixed(access->address.number);
}

/* Do the source's types show that no store changes a pointer that is loaded?
 * That saves a pass over the rows for each table. */
static bool pointers_are_safe(struct model *m, bool in_tables) {
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction;
    if (in_tables && is_in_one_cell(m->accesses.at[i]))
      continue;
    for (int j = 0; LLVMIsALoadInst(load) && polly_is_pointer(load) &&
                    j < m->accesses.count;
         j++)
      if (m->accesses.at[j]->is_write &&
          !polly_ir_types_differ(m->graph->host, load,
                                 m->accesses.at[j]->instruction))
        return false;
  }
  return true;
}

/* `safe` is for all pointers, and then for those in tables. */
static bool is_safe(const struct polly_footprint *footprint, const bool *safe) {
  bool varies = false;
  for (int i = 0; i < footprint->boxes.count; i++)
    for (int k = 0; k < footprint->rank; k++)
      varies |= footprint->boxes.at[i].subscripts[k].span != NULL;
  return footprint->holds_pointers && !footprint->written && safe[varies];
}

bool polly_find_rivals(struct model *m) {
  struct polly_origin *origin = m->origin;

  const struct polly_footprint *all = origin->footprints.at;
  bool safe[] = {pointers_are_safe(m, false), pointers_are_safe(m, true)};
  for (int i = 0; i < origin->footprints.count; i++)
    for (int j = 0; j < i; j++)
      if (!is_safe(&all[i], safe) && !is_safe(&all[j], safe) &&
          (all[i].written || all[j].written) &&
          polly_may_overlap(m, &all[i], &all[j]))
        POLLY_PUSH(m->arena, origin->rivals, (struct polly_rivals){j, i});
  return origin->rivals.count <= MAX_RIVALS ||
         polly_refuse(m, polly_terminator(m->start->header), "Alias",
                      "more than %d pairs of arrays might overlap", MAX_RIVALS);
}

/* Does a block load from one array after it has stored to another? */
bool polly_fears_overlap(struct model *m) {
  const struct access *store = NULL;
  for (int i = 0; m->origin->rivals.count && i < m->accesses.count; i++) {
    const struct access *access = m->accesses.at[i];
    if (access->is_write)
      store = access;
    else if (store && store->block == access->block &&
             store->address.base != access->address.base)
      return true;
  }
  return false;
}
