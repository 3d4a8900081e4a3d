/* Loops up to m[i].size(). A table whose rows differ in length is rarely worth
 * optimizing, so the check makes sure that they are all alike. */
#include "Model.h"

/* Of the last entry on a path. */
static int64_t field_of(struct path path) {
  polly_poly last = path.at[path.levels - 1];
  int64_t size = polly_entry_size(last, 0);
  return size ? polly_entry_field(last, size) : 0;
}

static int length_origin(struct model *m, LLVMValueRef table,
                         struct path path) {
  polly_poly key = polly_poly_shift(
      polly_poly_scale(polly_poly_variable(m->arena, polly_leaf(m, table)),
                       path.levels),
      field_of(path));
  for (int i = 0; i < m->origin->recipes.count; i++)
    if (m->origin->recipes.at[i].kind == POLLY_RECIPE_LENGTH &&
        polly_poly_equal(m->origin->recipes.at[i].number, key))
      return i;
  return polly_origin_add(m, LLVMGetUndef(LLVMInt64TypeInContext(m->llvm)),
                          POLLY_RECIPE_LENGTH, key);
}

/* How many bytes `end` lies after `begin` in one entry, or 0. */
static int64_t bytes_apart(struct path end, struct path begin) {
  int64_t apart;
  int last = begin.levels - 1;
  bool varies = false;
  for (int k = 0; k < begin.levels; k++) {
    if (!polly_fits_isl(begin.at[k]))
      return 0;
    varies |= !polly_poly_is_fixed(begin.at[k]);
  }
  if (!varies || end.levels != begin.levels ||
      !polly_poly_is_constant(polly_poly_subtract(end.at[last], begin.at[last]),
                              &apart))
    return 0;
  end.at[last] = begin.at[last];
  return polly_same_path(end, begin) ? apart : 0;
}

static struct term length_between(struct model *m, struct term a, struct term b,
                                  LLVMValueRef user) {
  const struct block *block = polly_block_of(m->graph, user);
  int64_t apart = bytes_apart(a.path, b.path);
  if (!a.base || a.base != b.base || apart <= 0 || polly_is_guarded(m, block))
    return polly_no_term(user);
  int origin = length_origin(m, a.base, b.path);
  struct need *length = polly_need(m, (struct need){.kind = NEED_LENGTH,
                                                    .value = user,
                                                    .other = a.base,
                                                    .path = b.path,
                                                    .low = origin,
                                                    .high = apart});
  return (struct term){.number = polly_poly_variable(m->arena, origin),
                       .is_signed = true,
                       .is_unsigned = true,
                       .needs = polly_need_both(
                           m, polly_need_both(m, a.needs, b.needs), length)};
}

struct term polly_row_length(struct model *m, LLVMValueRef end,
                             LLVMValueRef begin, LLVMValueRef user) {
  const struct block *block = polly_block_of(m->graph, user);
  if (!polly_is_inside(m, user) || !LLVMIsALoadInst(end) ||
      !LLVMIsALoadInst(begin) || !polly_is_pointer(end))
    return polly_no_term(user);
  struct term a = polly_term(m, end, block);
  return length_between(m, a, polly_term(m, begin, block), user);
}

struct term polly_row_end(struct model *m, LLVMValueRef load, struct term end,
                          struct term iterator) {
  int64_t step =
      polly_poly_content(polly_poly_varying_part(iterator.number), 0);
  if (!step || !LLVMIsALoadInst(load) || !polly_is_inside(m, load))
    return polly_no_term(load);
  struct term begin = {.base = iterator.base, .path = iterator.path};
  struct term length = length_between(m, end, begin, load);
  if (!length.number)
    return length;
  polly_poly steps = polly_exact_quotient(m, length.number,
                                          polly_poly_constant(m->arena, step));
  begin.number = polly_poly_scale(steps, step);
  begin.needs = length.needs;
  return begin;
}

bool polly_meet_length(struct model *m, const struct need *need) {
  for (int i = 0; i < m->origin->premises.count; i++) {
    const struct polly_premise *old = &m->origin->premises.at[i];
    if (old->kind == POLLY_PREMISE_LENGTH && old->value == need->value &&
        old->length == need->low)
      return true;
  }
  isl_set *domain =
      polly_place(m, polly_block_of(m->graph, need->value))->domain;
  struct polly_footprint *table =
      POLLY_NEW(m->arena, struct polly_footprint, 1);
  *table = (struct polly_footprint){.base = polly_leaf(m, need->other),
                                    .rank = need->path.levels,
                                    .rows.levels = need->path.levels};
  struct polly_box box = {0};
  polly_poly subscripts[POLLY_MAX_HOPS];
  for (int k = 0; k < table->rank; k++) {
    int64_t size = polly_entry_size(need->path.at[k], 0);
    size = size ? size : LLVMPointerSize(m->layout);
    table->strides[k] = polly_poly_constant(m->arena, size);
    table->rows.fields[k] = polly_entry_field(need->path.at[k], size);
    subscripts[k] = polly_entry_index(need->path.at[k], size);
    box.subscripts[k] = polly_interval(m, domain, subscripts[k]);
    if (!box.subscripts[k].offset)
      return false;
    if (box.subscripts[k].span)
      box.subscripts[k].span->picks_rows = true;
  }
  POLLY_PUSH(m->arena, table->boxes, box);
  polly_premise_add(m,
                    (struct polly_premise){.kind = POLLY_PREMISE_LENGTH,
                                           .table = table,
                                           .length = (int)need->low,
                                           .set = domain,
                                           .value = need->value,
                                           .high = need->high},
                    need->value);
  return polly_picks_box(m, domain, subscripts, table->rank);
}
