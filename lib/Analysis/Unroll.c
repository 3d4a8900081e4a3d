/* A time loop whose addresses repeat every few steps becomes a loop over whole
 * periods, in which every subscript is free of remainders. */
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

static isl_aff *move_aff(const struct step *step, isl_aff *aff) {
  return POLLY_KEEP(step->m->arena,
                    isl_aff_pullback_multi_aff(
                        isl_aff_align_params(isl_aff_copy(aff),
                                             isl_space_copy(step->m->space)),
                        isl_multi_aff_copy(step->counters)));
}

static isl_set *move_set(const struct step *step, isl_set *set) {
  set = isl_set_preimage_multi_aff(isl_set_copy(set),
                                   isl_multi_aff_copy(step->counters));
  return POLLY_KEEP(step->m->arena,
                    isl_set_coalesce(isl_set_detect_equalities(set)));
}

static struct polly_access move_access(const struct step *step,
                                       struct polly_access access) {
  struct model *m = step->m;
  if (access.subscripts)
    access.subscripts = POLLY_KEEP(
        m->arena,
        isl_multi_aff_pullback_multi_aff(isl_multi_aff_copy(access.subscripts),
                                         isl_multi_aff_copy(step->counters)));
  struct polly_array array = m->scop->arrays.at[access.array];
  if (array.kind == POLLY_ARRAY_TEMPORARY && array.rank >= step->depth) {
    if (!step->arrays[access.array]) {
      array.name = polly_unique_name(m, "MemRef", NULL, m->scop->arrays.count);
      step->arrays[access.array] = POLLY_PUSH(m->arena, m->scop->arrays, array);
    }
    access.array = step->arrays[access.array];
  }
  return access;
}

static int move_loop(const struct step *step, int id) {
  if (!step->loops[id]) {
    struct polly_loop loop = step->m->scop->loops.at[id];
    loop.first = move_aff(step, loop.first);
    if (loop.ends_early)
      loop.alive = step->arrays[loop.alive];
    step->loops[id] = POLLY_PUSH(step->m->arena, step->m->scop->loops, loop);
  }
  return step->loops[id];
}

static void move_statement(const struct step *step, struct polly_statement *s) {
  struct polly_statement old = *s;
  struct polly_arena *arena = step->m->arena;
  s->ops.count = s->reads.count = 0;
  for (int i = 0; i < old.ops.count; i++) {
    struct polly_op op = old.ops.at[i];
    op.index = op.index ? move_aff(step, op.index) : NULL;
    op.test = op.test ? move_set(step, op.test) : NULL;
    POLLY_PUSH(arena, s->ops, op);
  }
  for (int i = 0; i < old.reads.count; i++)
    POLLY_PUSH(arena, s->reads, move_access(step, old.reads.at[i]));
  s->write = move_access(step, old.write);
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
      copy.statement.domain = move_set(&step, copy.statement.domain);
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

void polly_unroll_periods(struct model *m) {
  const struct loop *done = NULL;
  for (int i = 0; i < m->blocks.count; i++) {
    const struct nest *nest = polly_place(m, m->blocks.at[i])->nest;
    if (!nest || nest->period < 2 || polly_atom_depth(m, nest->phase) ||
        (done && polly_loop_has(done, nest->loop->header)))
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
    if (helps && m->statements.count * nest->period <= POLLY_MAX_NORMALISED) {
      unroll(m, nest, begin, end);
      done = nest->loop;
    }
  }
}
