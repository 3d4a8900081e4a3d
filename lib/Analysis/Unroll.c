/* Unrolling. A time loop whose addresses repeat every few steps becomes a loop
 * over whole periods, in which every subscript is free of remainders. A loop of
 * one iteration disappears. */
#include "Model.h"

/* One step of the period. */
struct step {
  struct model *m;
  int depth, remainder;
  isl_multi_aff *counters; /* the old, from the new */
  int *loops, *arrays;     /* the step's own copies, by the originals' index */
};

static bool is_in(const struct polly_statement *s, const struct nest *nest,
                  int depth) {
  return s->depth >= depth && s->loops[depth - 1] == nest->id;
}

static bool has_remainders(const struct polly_statement *s) {
  bool found = isl_set_involves_locals(s->domain) == isl_bool_true;
  for (int i = 0; i <= s->reads.count; i++) {
    isl_multi_aff *subscripts =
        i < s->reads.count ? s->reads.at[i].subscripts : s->write.subscripts;
    found |= subscripts &&
             isl_multi_aff_involves_locals(subscripts) == isl_bool_true;
  }
  return found;
}

static isl_aff *moved_start(struct model *m, isl_aff *first,
                            isl_multi_aff *counters) {
  return POLLY_KEEP(m->arena,
                    isl_aff_pullback_multi_aff(isl_aff_copy(first),
                                               isl_multi_aff_copy(counters)));
}

static isl_set *tidied(struct model *m, isl_set *set) {
  return POLLY_KEEP(
      m->arena, isl_set_coalesce(isl_set_detect_equalities(isl_set_copy(set))));
}

static int move_array(const struct step *step, int index) {
  struct model *m = step->m;
  struct polly_array array = m->scop->arrays.at[index];
  if (array.kind != POLLY_ARRAY_TEMPORARY || array.rank < step->depth)
    return index;
  if (!step->arrays[index])
    step->arrays[index] = polly_add_array(m, array, NULL);
  return step->arrays[index];
}

static int move_loop(const struct step *step, int id) {
  if (!step->loops[id]) {
    struct polly_loop loop = step->m->scop->loops.at[id];
    loop.first = moved_start(step->m, loop.first, step->counters);
    if (loop.ends_early)
      loop.alive = step->arrays[loop.alive];
    step->loops[id] = POLLY_PUSH(step->m->arena, step->m->scop->loops, loop);
  }
  return step->loops[id];
}

static void move_statement(const struct step *step, struct polly_statement *s) {
  for (int i = 0; i < s->ops.count; i++)
    if (s->ops.at[i].test)
      s->ops.at[i].test = tidied(step->m, s->ops.at[i].test);
  for (int i = 0; i <= s->reads.count; i++)
    polly_access_at(s, i)->array =
        move_array(step, polly_access_at(s, i)->array);
  for (int d = step->depth; d < s->depth; d++)
    s->loops[d] = move_loop(step, s->loops[d]);
  s->identity = s->identity ? s->identity * 8 + step->remainder : 0;
}

static struct step step_of(struct model *m, const struct nest *nest,
                           int remainder) {
  int depth = polly_depth(m, nest->loop);
  polly_poly old = polly_poly_shift(
      polly_poly_scale(polly_counter(m, depth), nest->period), remainder);
  isl_aff *counter = polly_first_piece(
      polly_affine(m, nest->phase ? polly_poly_add(old, nest->phase) : old));
  isl_multi_aff *counters =
      isl_multi_aff_identity_on_domain_space(isl_space_copy(m->space));
  return (struct step){
      m,
      depth,
      remainder,
      POLLY_KEEP(m->arena, isl_multi_aff_set_at(counters, depth - 1, counter)),
      POLLY_NEW(m->arena, int, m->scop->loops.count),
      POLLY_NEW(m->arena, int, m->scop->arrays.count)};
}

static void unroll(struct model *m, const struct nest *nest, int begin,
                   int end) {
  __typeof__(m->statements) old = m->statements;
  m->statements.count = 0;
  for (int i = 0; i < begin; i++)
    POLLY_PUSH(m->arena, m->statements, old.at[i]);
  for (int remainder = 0; remainder < nest->period; remainder++) {
    struct step step = step_of(m, nest, remainder);
    for (int i = begin; i < end; i++) {
      struct placed copy = old.at[i];
      copy.statement =
          polly_statement_recount(m->scop, &copy.statement, step.counters);
      copy.statement.domain = tidied(m, copy.statement.domain);
      if (isl_set_is_empty(copy.statement.domain) == isl_bool_true)
        continue;
      move_statement(&step, &copy.statement);
      POLLY_PUSH(m->arena, m->statements, copy);
    }
  }
  for (int i = end; i < old.count; i++)
    POLLY_PUSH(m->arena, m->statements, old.at[i]);
  /* The identities of statements outside must not meet the new ones. */
  for (int i = 0; i < m->statements.count; i++)
    if (!is_in(&m->statements.at[i].statement, nest,
               polly_depth(m, nest->loop)))
      m->statements.at[i].statement.identity *= 8;
  isl_aff **first = &m->scop->loops.at[nest->id].first;
  isl_aff *periods = isl_aff_scale_down_ui(isl_aff_copy(*first), nest->period);
  *first = POLLY_KEEP(
      m->arena, nest->phase ? isl_aff_scale_val(periods, isl_val_zero(m->ctx))
                            : isl_aff_floor(periods));
}

/* From the inside out, since unrolling gives the inner loops new names. */
void polly_unroll_periods(struct model *m) {
  for (int i = m->blocks.count - 1; i >= 0; i--) {
    const struct nest *nest = polly_place(m, m->blocks.at[i])->nest;
    if (!nest || nest->period < 2 || polly_atom_depth(m, nest->phase))
      continue;
    int begin = m->statements.count, end = 0;
    bool helps = false;
    for (int j = 0; j < m->statements.count; j++) {
      const struct polly_statement *s = &m->statements.at[j].statement;
      if (is_in(s, nest, polly_depth(m, nest->loop))) {
        begin = j < begin ? j : begin;
        end = j + 1;
        helps |= has_remainders(s);
      }
    }
    if (helps && m->statements.count * nest->period <= POLLY_MAX_NORMALISED)
      unroll(m, nest, begin, end);
  }
}

/* The old counters from the new, which lack the one of `nest`. */
static isl_multi_aff *without_counter(struct model *m,
                                      const struct nest *nest) {
  int depth = polly_depth(m, nest->loop);
  isl_aff *value = polly_first_piece(polly_affine(m, nest->only_value));
  isl_multi_aff *counters =
      isl_multi_aff_identity_on_domain_space(isl_space_copy(m->space));
  for (int d = m->dimensions - 1; d >= depth; d--)
    counters = isl_multi_aff_set_at(counters, d,
                                    isl_multi_aff_get_at(counters, d - 1));
  return POLLY_KEEP(m->arena, isl_multi_aff_set_at(counters, depth - 1, value));
}

static void drop_loop(struct model *m, const struct nest *nest) {
  int depth = polly_depth(m, nest->loop);
  isl_multi_aff *counters = without_counter(m, nest);
  bool *is_moved = POLLY_NEW(m->arena, bool, m->scop->loops.count);
  struct polly_loop *loops = m->scop->loops.at;
  for (int i = 0; i < m->statements.count; i++) {
    struct polly_statement *s = &m->statements.at[i].statement;
    if (!is_in(s, nest, depth))
      continue;
    *s = polly_statement_recount(m->scop, s, counters);
    s->depth--;
    for (int d = depth - 1; d < s->depth; d++) {
      int id = s->loops[d] = s->loops[d + 1];
      if (!is_moved[id])
        loops[id].first = moved_start(m, loops[id].first, counters);
      if (!is_moved[id] && d == depth - 1)
        loops[id].name = polly_arena_printf(
            m->arena, "%s_%s", loops[nest->id].name, loops[id].name);
      is_moved[id] = true;
    }
  }
}

void polly_drop_collapsed_loops(struct model *m) {
  for (int i = 0; i < m->blocks.count; i++) {
    const struct nest *nest = polly_place(m, m->blocks.at[i])->nest;
    if (nest && nest->only_value)
      drop_loop(m, nest);
  }
}
