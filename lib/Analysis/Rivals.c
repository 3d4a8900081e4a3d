/* Which parts of a region's memory only the check can show to be apart. */
#include "Shape.h"

enum { MAX_RIVALS = 256, DESCRIPTOR_BYTES = 128 };

static bool bases_differ(struct model *m, LLVMValueRef a, LLVMValueRef b) {
  if (m->settings->ignore_aliasing)
    return polly_root(m->layout, a).pointer != polly_root(m->layout, b).pointer;
  if (!polly_work_array(m, a) != !polly_work_array(m, b))
    return true;
  return polly_ir_objects_differ(m->graph->host, a, b);
}

/* A store that LLVM's own analyses cannot keep from a look-up, or NULL. */
static const struct access *rival_of(struct model *m,
                                     const struct access *lookup) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *write = m->accesses.at[i];
    if (write->is_write &&
        !polly_types_differ(m, lookup->instruction, write->instruction) &&
        (write->address.path.levels || !write->address.base ||
         !bases_differ(m, lookup->address.base, write->address.base)))
      return write;
  }
  return NULL;
}

/* If an inner nest sees the subscript as affine, it is better off alone, unless
 * it lies so deep that its loops are likely to be short. */
static bool is_affine_further_in(struct model *m, const struct access *lookup) {
  const struct block *cause = polly_block_of(m->graph, lookup->address.culprit);
  for (const struct loop *nest = lookup->block->loop;
       cause && polly_depth(m, nest) > 1 && !polly_loop_has(nest, cause);
       nest = nest->parent)
    if (nest->height >= polly_depth(m, nest))
      return true;
  return false;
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
  struct polly_footprint footprint = polly_bytes_at(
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

static bool is_fields(struct model *m, const struct polly_footprint *f) {
  return !f->rank && !f->offset &&
         m->origin->recipes.at[f->base].kind == POLLY_RECIPE_VALUE;
}

/* The check would see only the span from the first field to the last. */
static bool are_other_fields(struct model *m, const struct polly_footprint *a,
                             const struct polly_footprint *b) {
  struct root first = polly_root(m->layout, m->origin->values.at[a->base]);
  struct root second = polly_root(m->layout, m->origin->values.at[b->base]);
  if (!is_fields(m, a) || !is_fields(m, b) ||
      !polly_is_near(first, second, INT32_MAX))
    return false;
  int64_t shift = second.offset - first.offset;
  for (int i = 0; i < a->boxes.count; i++)
    for (int j = 0; j < b->boxes.count; j++)
      if (a->boxes.at[i].first_byte < b->boxes.at[j].end_byte + shift &&
          b->boxes.at[j].first_byte + shift < a->boxes.at[i].end_byte)
        return false;
  return true;
}

bool polly_may_overlap(struct model *m, const struct polly_footprint *a,
                       const struct polly_footprint *b) {
  if ((follows_pointers(a) || follows_pointers(b)) &&
      !m->settings->ignore_aliasing)
    return true;
  return !are_other_fields(m, a, b) &&
         !bases_differ(m, m->origin->values.at[a->base],
                       m->origin->values.at[b->base]);
}

static bool is_in_one_cell(const struct access *access) {
  return access->address.base && !access->address.path.levels &&
         polly_poly_is_fixed(access->address.number);
}

static bool may_be_overwritten(struct model *m, LLVMValueRef load) {
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->is_write &&
        !polly_types_differ(m, load, m->accesses.at[i]->instruction))
      return true;
  return false;
}

/* Do the source's types show that no store changes a pointer that is loaded?
 * That saves a pass over the rows for each table. */
static bool pointers_are_safe(struct model *m, bool in_tables) {
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction;
    if (LLVMIsALoadInst(load) && polly_is_pointer(load) &&
        !(in_tables && is_in_one_cell(m->accesses.at[i])) &&
        may_be_overwritten(m, load))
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

/* Do the source's types allow a store to change the cell of an invariant? */
static bool is_exposed(struct model *m, LLVMValueRef cell) {
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction;
    if (polly_fact(m, load)->invariant == polly_invariant(m, cell) &&
        may_be_overwritten(m, load))
      return true;
  }
  return false;
}

/* The fields of a structure that is only read, such as a Fortran descriptor,
 * are compared as one. */
static bool joins(struct model *m, struct polly_footprint *fields,
                  struct polly_footprint cell) {
  struct root first = polly_root(m->layout, m->origin->values.at[fields->base]);
  struct root own = polly_root(m->layout, m->origin->values.at[cell.base]);
  if (!polly_is_near(first, own, DESCRIPTOR_BYTES) ||
      polly_is_written(m, polly_invariant(m, own.pointer)))
    return false;
  struct polly_box box = cell.boxes.at[0];
  box.first_byte += own.offset - first.offset;
  box.end_byte += own.offset - first.offset;
  POLLY_PUSH(m->arena, fields->boxes, box);
  fields->holds_pointers &= cell.holds_pointers;
  return true;
}

static void protect_cells(struct model *m) {
  int first = m->origin->footprints.count;
  for (int i = 0; i < m->cells.count; i++) {
    if (!is_exposed(m, m->cells.at[i]))
      continue;
    struct polly_footprint cell = polly_cell_footprint(m, m->cells.at[i]);
    int j = first;
    while (j < m->origin->footprints.count &&
           !joins(m, &m->origin->footprints.at[j], cell))
      j++;
    if (j == m->origin->footprints.count)
      POLLY_PUSH(m->arena, m->origin->footprints, cell);
  }
}

/* The check would always find the two in each other's way. */
static bool share_work_array(struct model *m, const struct polly_footprint *a,
                             const struct polly_footprint *b) {
  LLVMValueRef array = polly_work_array(m, m->origin->values.at[a->base]);
  return array && a->base != b->base &&
         array == polly_work_array(m, m->origin->values.at[b->base]);
}

bool polly_find_rivals(struct model *m) {
  struct polly_origin *origin = m->origin;
  protect_cells(m);
  const struct polly_footprint *all = origin->footprints.at;
  bool safe[] = {pointers_are_safe(m, false), pointers_are_safe(m, true)};
  for (int i = 0; i < origin->footprints.count; i++)
    for (int j = 0; j < i; j++)
      if (!is_safe(&all[i], safe) && !is_safe(&all[j], safe) &&
          (all[i].written || all[j].written) &&
          polly_may_overlap(m, &all[i], &all[j]))
        POLLY_PUSH(m->arena, origin->rivals, (struct polly_rivals){j, i});
  for (int i = 0; i < origin->rivals.count; i++)
    if (share_work_array(m, &all[origin->rivals.at[i].first],
                         &all[origin->rivals.at[i].second]))
      return polly_refuse(
          m, polly_terminator(m->start->header), "Alias",
          "memory that the loop allocates is reached through two pointers");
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
