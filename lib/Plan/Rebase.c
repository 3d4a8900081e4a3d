/* Gives a subscript that is the sum of two counters a counter of its own.
 *
 * Loops over a and then b that write cell a + b become loops over -b and then
 * a + b, in which each cell still sees its updates in the same order. That
 * turns a convolution that scatters into one that gathers, and a table filled
 * by interval length into one filled by row and column. */
#include "Planner.h"
#include <isl/local_space.h>

/* The subscript is outer + sign * inner, or minus that. */
struct change {
  const struct polly_statement *writer;
  int outer, inner, sign;
};

static long coefficient(isl_multi_aff *subscripts, int position, int counter) {
  isl_aff *subscript = isl_multi_aff_get_at(subscripts, position);
  long value = 0;
  if (isl_aff_dim(subscript, isl_dim_div) != 0 ||
      !polly_val_to_long(
          isl_aff_get_coefficient_val(subscript, isl_dim_in, counter), &value))
    value = LONG_MAX;
  isl_aff_free(subscript);
  return value;
}

static bool find_change(const struct polly_statement *writer, int position,
                        struct change *change) {
  isl_multi_aff *subscripts = writer->write.subscripts;
  int counters[2], count = 0, sign = 1;
  for (int c = 0; c < writer->depth; c++) {
    long factor = coefficient(subscripts, position, c);
    if (!factor)
      continue;
    if (count == 2 || (factor != 1 && factor != -1))
      return false;
    counters[count++] = c;
    sign *= (int)factor;
  }
  if (count != 2)
    return false;
  for (int d = 0; d < isl_multi_aff_size(subscripts); d++)
    if (d != position && coefficient(subscripts, d, counters[0]))
      return false;
  *change = (struct change){writer, counters[0], counters[1], sign};
  return true;
}

static bool is_affected(struct change change,
                        const struct polly_statement *statement) {
  return polly_shared_depth(change.writer, statement) > change.outer;
}

static bool are_perfectly_nested(const struct polly_scop *scop,
                                 struct change change) {
  for (int s = 0; s < scop->statements.count; s++) {
    struct polly_statement *statement = &scop->statements.at[s];
    if (!is_affected(change, statement))
      continue;
    if (polly_shared_depth(change.writer, statement) <= change.inner)
      return false;
    for (int i = 0; i <= statement->reads.count; i++) {
      const struct polly_array *array =
          &scop->arrays.at[polly_access_at(statement, i)->array];
      if (array->kind == POLLY_ARRAY_TEMPORARY && array->rank > change.outer &&
          array->rank <= change.inner)
        return false;
    }
  }
  return true;
}

/* A statement's old counters, from its new ones. */
static isl_multi_aff *old_counters(struct change change,
                                   const struct polly_statement *statement) {
  isl_multi_aff *counters = isl_multi_aff_identity_on_domain_space(
      isl_set_get_space(statement->domain));
  if (!is_affected(change, statement))
    return counters;
  isl_aff *first = isl_multi_aff_get_at(counters, change.outer);
  isl_aff *sum = isl_multi_aff_get_at(counters, change.inner);
  counters = isl_multi_aff_set_at(counters, change.outer,
                                  isl_aff_add(sum, isl_aff_copy(first)));
  return isl_multi_aff_set_at(counters, change.inner,
                              change.sign > 0 ? isl_aff_neg(first) : first);
}

/* NULL if the new loops would run a sink before its source. */
static const struct polly_dependences *
rebased_dependences(const struct polly_rebased *from, struct change change) {
  const struct polly_scop *scop = from->scop;
  struct polly_dependences *result =
      POLLY_NEW(scop->arena, struct polly_dependences, 1);
  for (int i = 0; i < from->dependences->list.count; i++) {
    struct polly_dependence dependence = from->dependences->list.at[i];
    isl_map *pairs = isl_map_preimage_domain_multi_aff(
        isl_map_copy(dependence.pairs),
        old_counters(change, &scop->statements.at[dependence.source]));
    pairs = isl_map_preimage_range_multi_aff(
        pairs, old_counters(change, &scop->statements.at[dependence.sink]));
    dependence.pairs = POLLY_KEEP(scop->arena, pairs);
    isl_map *order =
        polly_source_before(scop, dependence.source, dependence.sink);
    if (isl_map_is_subset(pairs, POLLY_KEEP(scop->arena, order)) !=
        isl_bool_true)
      return NULL;
    POLLY_PUSH(scop->arena, result->list, dependence);
  }
  return result;
}

static void rename_loops(struct polly_scop *scop, struct change change) {
  struct polly_loop *outer =
      &scop->loops.at[change.writer->loops[change.outer]];
  struct polly_loop *inner =
      &scop->loops.at[change.writer->loops[change.inner]];
  const char *sum =
      polly_arena_printf(scop->arena, "%s%c%s", outer->name,
                         change.sign > 0 ? '+' : '-', inner->name);
  outer->name = inner->name;
  inner->name = sum;
}

static struct polly_scop *rebased_scop(struct polly_rebased *rebased,
                                       struct change change) {
  const struct polly_scop *old = rebased->scop;
  struct polly_arena *arena = old->arena;
  struct polly_scop *scop = POLLY_NEW(arena, struct polly_scop, 1);
  *scop = *old;
  scop->statements.count = scop->loops.count = 0;
  for (int l = 0; l < old->loops.count; l++)
    POLLY_PUSH(arena, scop->loops, old->loops.at[l]);
  rename_loops(scop, change);
  for (int s = 0; s < old->statements.count; s++) {
    const struct polly_statement *statement = &old->statements.at[s];
    isl_multi_aff *counters =
        POLLY_KEEP(arena, old_counters(change, statement));
    POLLY_PUSH(arena, scop->statements,
               polly_statement_recount(old, statement, counters));
    if (rebased->counters[s])
      counters = POLLY_KEEP(arena, isl_multi_aff_pullback_multi_aff(
                                       isl_multi_aff_copy(rebased->counters[s]),
                                       isl_multi_aff_copy(counters)));
    rebased->counters[s] = counters;
  }
  return scop;
}

/* If the outer loop is short beside the inner one, the new loops make a narrow
 * band, which leaves most lanes empty. */
static struct polly_threshold wide_band(struct polly_arena *arena,
                                        const struct polly_piece *piece,
                                        struct change change) {
  enum { TILE_WIDTH = 32, EIGHTHS = 8 };
  struct polly_amount *outer =
      polly_combine(arena, POLLY_AMOUNT_PRODUCT, polly_constant(arena, EIGHTHS),
                    polly_extent(arena, piece, change.outer));
  struct polly_amount *inner = polly_combine(
      arena, POLLY_AMOUNT_MINIMUM, polly_constant(arena, TILE_WIDTH),
      polly_extent(arena, piece, change.inner));
  return (struct polly_threshold){
      polly_combine(arena, POLLY_AMOUNT_QUOTIENT, outer, inner), EIGHTHS / 2};
}

const struct polly_rebased *
polly_rebase(struct polly_group all,
             const struct polly_dependences *dependences) {
  const struct polly_scop *scop = all.graph->planner->scop;
  struct polly_rebased *rebased =
      POLLY_NEW(scop->arena, struct polly_rebased, 1);
  rebased->scop = scop;
  rebased->dependences = dependences;
  rebased->counters =
      POLLY_NEW(scop->arena, isl_multi_aff *, scop->statements.count);
  POLLY_FOR_MEMBERS(p, all.members) {
    const struct polly_piece *piece = polly_member(all, p);
    for (int d = 0; d < piece->work->write->rank; d++) {
      struct change change;
      if (!find_change(&rebased->scop->statements.at[p], d, &change) ||
          !are_perfectly_nested(rebased->scop, change))
        continue;
      dependences = rebased_dependences(rebased, change);
      if (!dependences)
        continue;
      rebased->dependences = dependences;
      rebased->scop = rebased_scop(rebased, change);
      struct polly_threshold threshold = wide_band(scop->arena, piece, change);
      polly_amount_resolve(scop, threshold.amount);
      POLLY_PUSH(scop->arena, rebased->thresholds, threshold);
    }
  }
  return rebased->scop == scop ? NULL : rebased;
}
