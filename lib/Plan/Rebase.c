/* Gives a subscript that is the sum of two counters a counter of its own.
 *
 * Loops over a and then b that write cell a + b become loops over -b and then
 * a + b, in which each cell still sees its updates in the same order. That
 * turns a convolution that scatters into one that gathers, and a table filled
 * by interval length into one filled by row and column.
 *
 * For cell s*a + b, as in a transposed convolution, b / s takes the place of b,
 * inside a new loop over the phases b % s, which share no cell. */
#include "Planner.h"
#include <isl/local_space.h>
#include <stdlib.h>

enum { MAX_STRIDE = 8 };

/* The subscript is stride * outer + sign * inner, or minus that. */
struct change {
  const struct polly_statement *writer;
  int outer, inner, sign, stride;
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
  int counters[2], count = 0, sign = 1, stride = 1;
  for (int c = 0; c < writer->depth; c++) {
    long factor = coefficient(subscripts, position, c);
    if (!factor)
      continue;
    if (count == 2 || labs(factor) > (count ? 1 : MAX_STRIDE))
      return false;
    counters[count++] = c;
    stride *= (int)labs(factor);
    sign *= factor > 0 ? 1 : -1;
  }
  if (count != 2)
    return false;
  for (int d = 0; d < isl_multi_aff_size(subscripts); d++)
    if (d != position && coefficient(subscripts, d, counters[0]))
      return false;
  *change = (struct change){writer, counters[0], counters[1], sign, stride};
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
    if (polly_shared_depth(change.writer, statement) <= change.inner ||
        (change.stride > 1 && statement->depth == POLLY_MAX_DEPTH))
      return false;
    for (int i = 0; i <= statement->reads.count; i++) {
      const struct polly_array *array =
          &scop->arrays.at[polly_access_at(statement, i)->array];
      if (array->kind == POLLY_ARRAY_TEMPORARY && array->rank > change.outer &&
          (array->rank <= change.inner || change.stride > 1))
        return false;
    }
  }
  return true;
}

/* A statement's old counters, from its new ones. */
static isl_multi_aff *old_counters(struct change change,
                                   const struct polly_statement *statement) {
  isl_space *space = isl_set_get_space(statement->domain);
  if (!is_affected(change, statement))
    return isl_multi_aff_identity_on_domain_space(space);
  int added = change.stride > 1;
  isl_multi_aff *counters = isl_multi_aff_identity_on_domain_space(
      isl_space_add_dims(space, isl_dim_set, added));
  isl_aff *phase = isl_multi_aff_get_at(counters, change.outer);
  counters =
      isl_multi_aff_drop_dims(counters, isl_dim_out, change.outer, added);
  isl_aff *first = isl_multi_aff_get_at(counters, change.outer);
  isl_aff *sum = isl_multi_aff_get_at(counters, change.inner);
  counters = isl_multi_aff_set_at(counters, change.outer,
                                  isl_aff_add(sum, isl_aff_copy(first)));
  isl_ctx *ctx = isl_set_get_ctx(statement->domain);
  isl_aff *inner = isl_aff_add(
      isl_aff_scale_val(first,
                        isl_val_int_from_si(ctx, -change.sign * change.stride)),
      isl_aff_scale_val(phase, isl_val_int_from_si(ctx, added)));
  return isl_multi_aff_set_at(counters, change.inner, inner);
}

static void insert_phase_loop(struct polly_arena *arena,
                              struct polly_statement *statement,
                              struct change change, int loop) {
  for (int d = statement->depth++; d > change.outer; d--)
    statement->loops[d] = statement->loops[d - 1];
  statement->loops[change.outer] = loop;
  isl_set *domain = isl_set_lower_bound_si(isl_set_copy(statement->domain),
                                           isl_dim_set, change.outer, 0);
  statement->domain = POLLY_KEEP(
      arena, isl_set_upper_bound_si(domain, isl_dim_set, change.outer,
                                    change.stride - 1));
}

/* Returns the loop over phases, or POLLY_NONE. */
static int rename_loops(struct polly_scop *scop, struct change change) {
  struct polly_loop *outer =
      &scop->loops.at[change.writer->loops[change.outer]];
  struct polly_loop *inner =
      &scop->loops.at[change.writer->loops[change.inner]];
  struct polly_loop phase = *inner;
  const char *own = inner->name;
  if (change.stride > 1) {
    phase.name = polly_arena_printf(scop->arena, "%s%%%d", own, change.stride);
    own = polly_arena_printf(scop->arena, "%s/%d", own, change.stride);
    /* The original's innermost loop is the window, and too short for vectors.
     */
    inner->stays_scalar = true;
  }
  inner->name = polly_arena_printf(scop->arena, "%s%c%s", outer->name,
                                   change.sign > 0 ? '+' : '-', own);
  outer->name = own;
  return change.stride > 1 ? POLLY_PUSH(scop->arena, scop->loops, phase)
                           : POLLY_NONE;
}

static const struct polly_scop *rebased_scop(const struct polly_scop *old,
                                             struct change change,
                                             isl_multi_aff **counters) {
  struct polly_arena *arena = old->arena;
  struct polly_scop *scop = POLLY_NEW(arena, struct polly_scop, 1);
  *scop = *old;
  scop->statements.count = scop->loops.count = 0;
  for (int l = 0; l < old->loops.count; l++)
    POLLY_PUSH(arena, scop->loops, old->loops.at[l]);
  int phases = rename_loops(scop, change);
  for (int s = 0; s < old->statements.count; s++) {
    const struct polly_statement *statement = &old->statements.at[s];
    struct polly_statement copy =
        polly_statement_recount(old, statement, counters[s]);
    if (phases != POLLY_NONE && is_affected(change, statement))
      insert_phase_loop(arena, &copy, change, phases);
    POLLY_PUSH(arena, scop->statements, copy);
  }
  return scop;
}

/* NULL if the loops of `scop` would run a sink before its source. */
static const struct polly_dependences *
rebased_dependences(const struct polly_dependences *old,
                    const struct polly_scop *scop, isl_multi_aff **counters) {
  struct polly_dependences *result =
      POLLY_NEW(scop->arena, struct polly_dependences, 1);
  for (int i = 0; i < old->list.count; i++) {
    struct polly_dependence dependence = old->list.at[i];
    int source = dependence.source, sink = dependence.sink;
    isl_map *pairs = isl_map_preimage_domain_multi_aff(
        isl_map_copy(dependence.pairs), isl_multi_aff_copy(counters[source]));
    pairs = isl_map_preimage_range_multi_aff(
        pairs, isl_multi_aff_copy(counters[sink]));
    pairs = isl_map_intersect_domain(
        pairs, isl_set_copy(scop->statements.at[source].domain));
    pairs = isl_map_intersect_range(
        pairs, isl_set_copy(scop->statements.at[sink].domain));
    dependence.pairs = POLLY_KEEP(scop->arena, pairs);
    isl_map *order = polly_source_before(scop, source, sink);
    if (isl_map_is_subset(pairs, POLLY_KEEP(scop->arena, order)) !=
        isl_bool_true)
      return NULL;
    POLLY_PUSH(scop->arena, result->list, dependence);
  }
  return result;
}

/* Leaves `rebased` as it is if the change is illegal. */
static bool apply(struct polly_rebased *rebased, struct change change) {
  const struct polly_scop *old = rebased->scop;
  struct polly_arena *arena = old->arena;
  int count = old->statements.count;
  isl_multi_aff **counters = POLLY_NEW(arena, isl_multi_aff *, count);
  for (int s = 0; s < count; s++)
    counters[s] =
        POLLY_KEEP(arena, old_counters(change, &old->statements.at[s]));
  const struct polly_scop *scop = rebased_scop(old, change, counters);
  const struct polly_dependences *dependences =
      rebased_dependences(rebased->dependences, scop, counters);
  if (!dependences)
    return false;
  for (int s = 0; rebased->counters && s < count; s++)
    counters[s] =
        POLLY_KEEP(arena, isl_multi_aff_pullback_multi_aff(
                              isl_multi_aff_copy(rebased->counters[s]),
                              isl_multi_aff_copy(counters[s])));
  rebased->scop = scop;
  rebased->dependences = dependences;
  rebased->counters = counters;
  return true;
}

/* Not so in a loop that was cut into blocks, which writes each cell once. */
static bool overlaps(const struct polly_piece *piece, struct change change) {
  return !(piece->known & POLLY_BIT(change.inner)) ||
         piece->extents[change.inner] > change.stride;
}

/* If the outer loop is short beside the inner one, the new loops make a narrow
 * band, which leaves most lanes empty. */
static struct polly_threshold wide_band(struct polly_arena *arena,
                                        const struct polly_piece *piece,
                                        struct change change) {
  enum { TILE_WIDTH = 256, EIGHTHS = 8 };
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
  POLLY_FOR_MEMBERS(p, all.members) {
    const struct polly_piece *piece = polly_member(all, p);
    for (int d = 0; d < piece->work->write->rank; d++) {
      /* Earlier changes may have moved the loops. */
      struct change change, moved;
      if (!find_change(piece->statement, d, &change) ||
          !overlaps(piece, change) ||
          !find_change(&rebased->scop->statements.at[p], d, &moved) ||
          !are_perfectly_nested(rebased->scop, moved) || !apply(rebased, moved))
        continue;
      struct polly_threshold threshold = wide_band(scop->arena, piece, change);
      polly_amount_resolve(scop, threshold.amount);
      POLLY_PUSH(scop->arena, rebased->thresholds, threshold);
    }
  }
  return rebased->scop == scop ? NULL : rebased;
}
