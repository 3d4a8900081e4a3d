/* Bringing a model into the form that Scop.h promises. */
#include "Model.h"
#include <isl/constraint.h>
#include <math.h>

/* Counters stay below 2^42, so that no subscript overflows either. */
enum { COUNTER_BITS = 42, FEWEST_PARAMETER_BITS = 16 };

void polly_rank_temporaries(struct model *m) {
  const struct polly_statement **first = POLLY_NEW(
      m->arena, const struct polly_statement *, m->scop->arrays.count);
  for (int i = 0; i < m->statements.count; i++) {
    struct polly_statement *s = &m->statements.at[i].statement;
    for (int j = 0; j <= s->reads.count; j++) {
      int index = polly_access_at(s, j)->array;
      struct polly_array *array = &m->scop->arrays.at[index];
      first[index] = first[index] ? first[index] : s;
      if (array->kind == POLLY_ARRAY_TEMPORARY &&
          polly_shared_depth(first[index], s) < array->rank)
        array->rank = polly_shared_depth(first[index], s);
    }
  }
}

/* How large a counter can get: `slope` times the parameters, plus `constant`.
 */
struct growth {
  double slope, constant;
};

static double magnitude(__isl_take isl_val *value) {
  double result = value ? fabs(isl_val_get_d(value)) : 0;
  isl_val_free(value);
  return result;
}

static isl_stat bound_counter(__isl_take isl_constraint *c, void *user) {
  struct growth *counters = user;
  struct growth sum = {0, magnitude(isl_constraint_get_constant_val(c))};
  for (int i = 0; i < isl_constraint_dim(c, isl_dim_param); i++)
    sum.slope +=
        magnitude(isl_constraint_get_coefficient_val(c, isl_dim_param, i));
  int last = isl_constraint_dim(c, isl_dim_set) - 1;
  while (last >= 0 && !isl_constraint_involves_dims(c, isl_dim_set, last, 1))
    last--;
  for (int i = 0; i < last; i++) {
    double factor =
        magnitude(isl_constraint_get_coefficient_val(c, isl_dim_set, i));
    sum.slope += factor * counters[i].slope;
    sum.constant += factor * counters[i].constant;
  }
  if (last >= 0)
    counters[last] =
        (struct growth){fmax(counters[last].slope, sum.slope),
                        fmax(counters[last].constant, sum.constant)};
  isl_constraint_free(c);
  return isl_stat_ok;
}

static isl_stat bound_counters(__isl_take isl_basic_set *piece, void *user) {
  piece = isl_basic_set_remove_divs(piece);
  isl_stat result =
      isl_basic_set_foreach_constraint(piece, bound_counter, user);
  isl_basic_set_free(piece);
  return result;
}

static bool limit_parameters(struct model *m) {
  struct growth counters[POLLY_MAX_DEPTH] = {{0}}, most = {1, 0};
  for (int i = 0; i < m->blocks.count; i++) {
    const struct place *place = polly_place(m, m->blocks.at[i]);
    if (place->nest)
      isl_set_foreach_basic_set(place->domain, bound_counters, counters);
  }
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->extra_depth)
      isl_set_foreach_basic_set(m->accesses.at[i]->domain, bound_counters,
                                counters);
  for (int i = 0; i < m->dimensions; i++)
    most = (struct growth){fmax(most.slope, counters[i].slope),
                           fmax(most.constant, counters[i].constant)};
  double room = ldexp(1, COUNTER_BITS - 1);
  double limit = fmin(ldexp(1, POLLY_PARAMETER_BITS), room / most.slope);
  m->origin->parameter_limit = (int64_t)limit;
  return (limit >= ldexp(1, FEWEST_PARAMETER_BITS) && most.constant <= room) ||
         polly_refuse(m, polly_terminator(m->start->header), "LoopBound",
                      "the loops' bounds have too large coefficients");
}

/* Gives isl objects the parameters in `space`, and a statement's counters. */
struct trimmer {
  struct model *m;
  isl_space *space;
  int depth;
};

static isl_set *trim_set(const struct trimmer *t, isl_set *set) {
  set = isl_set_remove_dims(isl_set_copy(set), isl_dim_set, t->depth,
                            t->m->dimensions - t->depth);
  return POLLY_KEEP(t->m->arena,
                    isl_set_align_params(isl_set_drop_unused_params(set),
                                         isl_space_copy(t->space)));
}

static isl_multi_aff *trim_multi_aff(const struct trimmer *t,
                                     __isl_take isl_multi_aff *function) {
  function = isl_multi_aff_drop_dims(function, isl_dim_in, t->depth,
                                     t->m->dimensions - t->depth);
  for (int i = isl_multi_aff_dim(function, isl_dim_param) - 1; i >= 0; i--)
    if (!isl_multi_aff_involves_dims(function, isl_dim_param, i, 1))
      function = isl_multi_aff_drop_dims(function, isl_dim_param, i, 1);
  return POLLY_KEEP(t->m->arena, isl_multi_aff_align_params(
                                     function, isl_space_copy(t->space)));
}

static isl_aff *trim_aff(const struct trimmer *t, isl_aff *aff) {
  isl_multi_aff *trimmed =
      trim_multi_aff(t, isl_multi_aff_from_aff(isl_aff_copy(aff)));
  return POLLY_KEEP(t->m->arena, isl_multi_aff_get_at(trimmed, 0));
}

static bool trim_statement(const struct trimmer *t, struct polly_statement *s) {
  struct polly_scop *scop = t->m->scop;
  bool complete = (s->domain = trim_set(t, s->domain));
  for (int i = 0; i < s->ops.count; i++) {
    struct polly_op *op = &s->ops.at[i];
    if (op->opcode == POLLY_OP_INDEX || op->opcode == POLLY_OP_LOOKUP)
      complete &= (op->index = trim_aff(t, op->index)) != NULL;
    if (op->opcode == POLLY_OP_TEST)
      complete &= (op->test = trim_set(t, op->test)) != NULL;
  }
  for (int i = 0; i <= s->reads.count; i++) {
    struct polly_access *access = polly_access_at(s, i);
    const struct polly_array *array = &scop->arrays.at[access->array];
    if (access->subscripts)
      access->subscripts =
          trim_multi_aff(t, isl_multi_aff_copy(access->subscripts));
    else if (array->kind == POLLY_ARRAY_TEMPORARY || array->rank == 0)
      access->subscripts = polly_leading_counters(scop, s, array->rank);
  }
  return complete;
}

/* Adds the parameters that `set` or `function` involves to `space`. */
static __isl_give isl_space *note_set(__isl_take isl_space *space,
                                      isl_set *set) {
  isl_set *used = isl_set_drop_unused_params(isl_set_copy(set));
  space = isl_space_align_params(space, isl_set_get_space(used));
  isl_set_free(used);
  return space;
}

static __isl_give isl_space *note_function(__isl_take isl_space *space,
                                           __isl_take isl_multi_aff *function) {
  for (int i = 0; i < isl_multi_aff_dim(function, isl_dim_param); i++)
    if (isl_multi_aff_involves_dims(function, isl_dim_param, i, 1))
      space = isl_space_add_param_id(
          space, isl_multi_aff_get_dim_id(function, isl_dim_param, i));
  isl_multi_aff_free(function);
  return space;
}

static __isl_give isl_space *note_aff(__isl_take isl_space *space,
                                      isl_aff *aff) {
  return note_function(space, isl_multi_aff_from_aff(isl_aff_copy(aff)));
}

static __isl_give isl_space *used_parameters(struct model *m) {
  isl_space *space = isl_space_params_alloc(m->ctx, 0);
  for (int i = 0; i < m->scop->statements.count; i++) {
    struct polly_statement *s = &m->scop->statements.at[i];
    space = note_set(space, s->domain);
    for (int j = 0; j < s->depth; j++)
      space = note_aff(space, m->scop->loops.at[s->loops[j]].first);
    for (int j = 0; j < s->ops.count; j++) {
      space = s->ops.at[j].test ? note_set(space, s->ops.at[j].test) : space;
      space = s->ops.at[j].index ? note_aff(space, s->ops.at[j].index) : space;
    }
    for (int j = 0; j <= s->reads.count; j++)
      if (polly_access_at(s, j)->subscripts)
        space = note_function(
            space, isl_multi_aff_copy(polly_access_at(s, j)->subscripts));
  }
  return space;
}

static void choose_parameters(struct model *m) {
  isl_space *used = used_parameters(m);
  isl_set *context =
      isl_set_align_params(isl_set_copy(m->context), isl_space_copy(m->space));
  for (int i = 0; used && i < m->origin->parameters.count; i++) {
    struct polly_parameter parameter = m->origin->parameters.at[i];
    if (isl_space_find_dim_by_name(used, isl_dim_param, parameter.name) >= 0)
      POLLY_PUSH(m->arena, m->scop->parameters, parameter);
    else
      context = isl_set_remove_dims(context, isl_dim_param,
                                    m->scop->parameters.count, 1);
  }
  isl_space_free(used);
  m->scop->context = POLLY_KEEP(m->arena, context);
}

/* Statements of one block often share their domain. */
static isl_set *simplified(struct model *m, struct polly_table *done,
                           isl_set *domain) {
  isl_set *simple = polly_table_get(done, domain);
  if (!simple) {
    simple = isl_set_intersect_params(isl_set_copy(domain),
                                      isl_set_copy(m->context));
    simple = isl_set_coalesce(isl_set_detect_equalities(simple));
    if (isl_set_is_empty(simple) == isl_bool_false)
      simple = polly_gist(simple, isl_set_copy(m->context));
    polly_table_put(m->arena, done, domain, POLLY_KEEP(m->arena, simple));
  }
  return simple;
}

static void add_statements(struct model *m) {
  struct polly_table done = {0};
  for (int i = 0; i < m->statements.count; i++) {
    struct polly_statement s = m->statements.at[i].statement;
    s.domain = simplified(m, &done, s.domain);
    if (isl_set_plain_is_empty(s.domain) == isl_bool_true)
      continue;
    const struct block *block = m->statements.at[i].block;
    s.name = polly_unique_name(m, "Stmt", LLVMBasicBlockAsValue(block->ref),
                               block->index - m->start->begin);
    POLLY_PUSH(m->arena, m->scop->statements, s);
  }
}

/* Leaves only the loops that have statements, in their order. */
static bool trim(struct model *m) {
  struct polly_scop *scop = m->scop;
  struct trimmer t = {m, POLLY_KEEP(m->arena, isl_set_get_space(scop->context)),
                      0};
  __typeof__(scop->loops) old = scop->loops;
  int *renamed = POLLY_NEW(m->arena, int, old.count);
  scop->loops.count = 0;
  for (int i = 0; i < scop->statements.count; i++) {
    struct polly_statement *s = &scop->statements.at[i];
    for (t.depth = 0; t.depth < s->depth; t.depth++) {
      int *id = &s->loops[t.depth];
      if (!renamed[*id]) {
        old.at[*id].first = trim_aff(&t, old.at[*id].first);
        renamed[*id] = POLLY_PUSH(m->arena, scop->loops, old.at[*id]) + 1;
      }
      *id = renamed[*id] - 1;
    }
    if (!trim_statement(&t, s))
      return false;
  }
  return true;
}

bool polly_finish(struct model *m) {
  add_statements(m);
  if (!m->scop->statements.count)
    return polly_refuse(m, polly_terminator(m->start->header), "Unprofitable",
                        "the loops have no effect");
  choose_parameters(m);
  if (!limit_parameters(m) || !trim(m))
    return false;
  polly_scop_drop_unused_arrays(m->scop);
  return true;
}
