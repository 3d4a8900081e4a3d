/* Which loops LLVM may unroll, so that their counters become constants. */
#include "Folding.h"
#include "Outcome.h"
#include "polly/Analyses.h"
#include "polly/Isl.h"
#include <isl/ilp.h>
#include <math.h>

static void limit_size(struct model *m, isl_set **sizes, polly_poly size,
                       int64_t largest) {
  if (largest < 1 || largest > SMALL_SIZE || !polly_poly_is_fixed(size) ||
      !polly_fits_isl(size) ||
      m->origin->parameters.count + size->count > MAX_PARAMETERS)
    return;
  polly_poly room = polly_poly_shift(polly_poly_scale(size, -1), largest);
  *sizes =
      isl_set_intersect(*sizes, isl_set_params(polly_non_negative(m, room)));
}

static void limit_by_test(struct model *m, isl_set **sizes,
                          const struct test *test) {
  struct limit limit = polly_limit_of(test);
  if (!limit.value)
    return;
  /* What has no term by now is in no bound. */
  polly_poly size =
      polly_poly_shift(polly_fact(m, limit.value)->term.number, limit.offset);
  if (size)
    limit_size(m, sizes, size, limit.largest);
}

/* By their types, the way they are computed, or tests ahead of the region. */
static isl_set *small_sizes(struct model *m) {
  isl_set *sizes = isl_set_params(isl_set_copy(m->universe));
  for (int i = 0; i < m->origin->parameters.count; i++) {
    polly_poly p =
        m->origin->recipes.at[m->origin->parameters.at[i].origin].number;
    LLVMValueRef size = m->origin->values.at[p->at[0].variables[0]];
    if (polly_poly_degree(p) == 1 && size)
      limit_size(m, &sizes, p, polly_largest_value(m, size));
  }
  for (int i = 0; i <= m->start->begin; i++) {
    const struct block *block = m->graph->blocks[i];
    if (polly_ir_dominates(m->graph->host, block->ref, m->start->header->ref))
      for (const struct test *test = polly_on_entry(m, block); test;
           test = test->next)
        limit_by_test(m, &sizes, test);
  }
  return POLLY_KEEP(m->arena, sizes);
}

static struct values values_on(struct folding *f, __isl_take isl_set *domain,
                               __isl_take isl_aff *index) {
  if (!f->sizes)
    f->sizes = small_sizes(f->m);
  isl_pw_aff *all = isl_pw_aff_intersect_domain(
      isl_pw_aff_from_aff(isl_aff_floor(index)),
      isl_set_intersect_params(domain, isl_set_copy(f->sizes)));
  long low, high;
  bool is_bounded =
      polly_val_to_long(isl_pw_aff_min_val(isl_pw_aff_copy(all)), &low);
  is_bounded &= polly_val_to_long(isl_pw_aff_max_val(all), &high);
  return is_bounded ? (struct values){(double)low, (double)high}
                    : (struct values){-INFINITY, INFINITY};
}

struct values polly_index_values(struct folding *f,
                                 const struct polly_statement *s,
                                 __isl_take isl_aff *index) {
  return values_on(f, isl_set_copy(s->domain), index);
}

isl_aff *polly_counter_index(const struct polly_statement *s, int level) {
  return isl_aff_var_on_domain(
      isl_local_space_from_space(isl_set_get_space(s->domain)), isl_dim_set,
      level);
}

/* NULL for a loop that only the model has. */
static const struct loop *loop_at(const struct folding *f,
                                  const struct polly_statement *s, int level) {
  int origin = f->m->scop->loops.at[s->loops[level]].origin;
  const struct block *header =
      origin == POLLY_NONE
          ? NULL
          : polly_block_of(f->m->graph, f->m->origin->values.at[origin]);
  return header ? header->loop : NULL;
}

/* LLVM may know of bounds that the model lacks. Too small a spread is safe. */
static double spread_of(struct folding *f, const struct polly_statement *s,
                        __isl_take isl_aff *index) {
  isl_set *domain = isl_set_copy(s->domain);
  for (int level = 0; level < s->depth; level++) {
    const struct loop *loop = loop_at(f, s, level);
    if (!loop || loop->most_steps > SMALL_SIZE)
      continue;
    isl_aff *end = isl_aff_copy(f->m->scop->loops.at[s->loops[level]].first);
    end = isl_aff_add_constant_si(end, (int)loop->most_steps);
    isl_set *early = isl_aff_lt_set(polly_counter_index(s, level), end);
    /* Only one piece of a start is known. */
    if (isl_set_is_disjoint(domain, early) == isl_bool_false)
      domain = isl_set_intersect(domain, isl_set_copy(early));
    isl_set_free(early);
  }
  struct values values = values_on(f, domain, index);
  return values.high - values.low;
}

static double counter_spread(struct folding *f, const struct polly_statement *s,
                             int level) {
  return spread_of(f, s, polly_counter_index(s, level));
}

/* LLVM has not yet looked at loops whose steps it can only bound. */
static bool has_only_a_bound(struct folding *f, const struct polly_statement *s,
                             int level) {
  const struct loop *loop = loop_at(f, s, level);
  return loop && isinf(loop->fixed_steps) &&
         counter_spread(f, s, level) < FEW_STEPS;
}

/* An outer loop that was worth unrolling is gone by now, unless those in it are
 * yet to go. */
static double most_copies(struct folding *f, const struct polly_statement *own,
                          int level) {
  double most = f->in_vectors ? VECTORIZED_VALUES : UNROLLED_VALUES;
  for (int i = 0; i < f->m->statements.count; i++) {
    const struct polly_statement *s = statement_at(f, i);
    if (s->depth <= level + 1 || s->loops[level] != own->loops[level])
      continue;
    if (counter_spread(f, s, s->depth - 1) >= VECTORIZED_VALUES)
      return has_only_a_bound(f, own, level) ? UNROLLED_VALUES : 0;
    most = UNROLLED_VALUES;
  }
  return most;
}

enum knowledge polly_index_knowledge(struct folding *f,
                                     const struct polly_statement *s,
                                     __isl_take isl_aff *index) {
  int level = 0;
  while (level < s->depth &&
         isl_aff_involves_dims(index, isl_dim_in, level, 1) == isl_bool_false)
    level++;
  if (level == s->depth) {
    bool is_constant = isl_aff_is_cst(index) != isl_bool_false;
    isl_aff_free(index);
    return is_constant ? CONSTANT : UNKNOWN;
  }
  double spread = spread_of(f, s, index);
  return spread < VECTORIZED_VALUES && spread < most_copies(f, s, level)
             ? UNROLLED
             : UNKNOWN;
}
