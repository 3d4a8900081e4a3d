/* Loops up to m[i].size(). A table whose rows differ in length is rarely worth
 * optimizing, so the check makes sure that they are all alike. */
#include "Model.h"

static int length_origin(struct model *m, LLVMValueRef table, int64_t field) {
  polly_poly key = polly_poly_shift(
      polly_poly_variable(m->arena, polly_leaf(m, table)), field);
  for (int i = 0; i < m->origin->recipes.count; i++)
    if (m->origin->recipes.at[i].kind == POLLY_RECIPE_LENGTH &&
        polly_poly_equal(m->origin->recipes.at[i].number, key))
      return i;
  return polly_origin_add(m, LLVMGetUndef(LLVMInt64TypeInContext(m->llvm)),
                          POLLY_RECIPE_LENGTH, key);
}

/* The size of the table's entries, as far as `row` shows it. */
static int64_t entry_size(polly_poly row) {
  return polly_poly_content(
      polly_poly_shift(row, -polly_poly_constant_part(row)), 0);
}

static int64_t field_of(polly_poly row) {
  int64_t size = entry_size(row);
  return (polly_poly_constant_part(row) % size + size) % size;
}

struct term polly_row_length(struct model *m, LLVMValueRef end,
                             LLVMValueRef begin, LLVMValueRef user) {
  const struct block *block = polly_block_of(m->graph, user);
  if (!polly_is_inside(m, user) || !LLVMIsALoadInst(end) ||
      !LLVMIsALoadInst(begin) || !polly_is_pointer(end))
    return polly_no_term(user);
  struct term a = polly_term(m, end, block), b = polly_term(m, begin, block);
  int64_t apart;
  if (!a.base || a.base != b.base || !polly_fits_isl(b.row) ||
      polly_poly_is_fixed(b.row) ||
      !polly_poly_is_constant(polly_poly_subtract(a.row, b.row), &apart) ||
      apart <= 0 || polly_is_guarded(m, block))
    return polly_no_term(user);
  int origin = length_origin(m, a.base, field_of(b.row));
  struct need *length = polly_need(m, (struct need){.kind = NEED_LENGTH,
                                                    .value = user,
                                                    .other = a.base,
                                                    .number = b.row,
                                                    .low = origin,
                                                    .high = apart});
  return (struct term){.number = polly_poly_variable(m->arena, origin),
                       .is_signed = true,
                       .is_unsigned = true,
                       .needs = polly_need_both(
                           m, polly_need_both(m, a.needs, b.needs), length)};
}

bool polly_meet_length(struct model *m, const struct need *need) {
  struct fact *fact = polly_fact(m, need->value);
  if (fact->hoisted)
    return true;
  fact->hoisted = true;
  isl_set *domain =
      polly_place(m, polly_block_of(m->graph, need->value))->domain;
  int64_t size = entry_size(need->number), field = field_of(need->number);
  struct polly_product entry = {
      polly_poly_constant(m->arena, size),
      polly_interval(
          m, domain,
          polly_poly_divide_by(polly_poly_shift(need->number, -field), size))};
  struct polly_premise premise = {.kind = POLLY_PREMISE_LENGTH,
                                  .address = polly_leaf(m, need->other),
                                  .length = (int)need->low,
                                  .set = domain,
                                  .value = need->value,
                                  .low = field,
                                  .high = field + need->high};
  if (!entry.interval.offset)
    return false;
  entry.interval.span->picks_rows = true;
  POLLY_PUSH(m->arena, premise.sum, entry);
  polly_premise_add(m, premise, need->value);
  return true;
}
