/* If a store to a row might change what leads to the tables, the check may read
 * an entry only after all rows that the original writes before that one have
 * proved harmless. This finds such an order of the stores and their rows. */
#include "Shape.h"

typedef POLLY_LIST(const struct store *) store_list;

/* A row goes by its array's number and its subscripts. */
struct order {
  struct model *m;
  store_list stores;
  isl_map *prior; /* from a row to those written up to its own first write */
  isl_set *cleared;
  isl_set *bad; /* parameters for which the order is not that of the original */
};

static __isl_give isl_map *row_written(struct model *m,
                                       const struct store *store) {
  polly_poly row[POLLY_MAX_HOPS + 1] = {
      polly_poly_constant(m->arena, store->array)};
  for (int k = 0; k < POLLY_MAX_HOPS; k++)
    row[k + 1] = k < store->stored->footprint.rows.levels
                     ? store->subscripts[k]
                     : polly_poly_constant(m->arena, 0);
  return polly_map_to(m, store->domain, row, POLLY_MAX_HOPS + 1);
}

/* From the instances of `a` to the earlier ones of `b`. */
static __isl_give isl_map *earlier(struct model *m, const struct access *a,
                                   const struct access *b) {
  const struct loop *shared = polly_common_loop(a->block->loop, b->block);
  isl_space *space = isl_space_map_from_set(isl_space_copy(m->space));
  int depth = polly_depth(m, shared);
  bool precedes = polly_fact(m, b->instruction)->position <
                  polly_fact(m, a->instruction)->position;
  if (depth == 0)
    return precedes ? isl_map_universe(space) : isl_map_empty(space);
  return precedes ? isl_map_lex_ge_first(space, depth)
                  : isl_map_lex_gt_first(space, depth);
}

static isl_map *find_prior(struct model *m, store_list stores) {
  isl_map **rows = POLLY_NEW(m->arena, isl_map *, stores.count), *prior = NULL;
  isl_set *all = NULL;
  for (int i = 0; i < stores.count; i++) {
    rows[i] = POLLY_KEEP(m->arena, row_written(m, stores.at[i]));
    isl_set *own = isl_map_range(isl_map_copy(rows[i]));
    all = i ? isl_set_union(all, own) : own;
  }
  all = POLLY_KEEP(m->arena, isl_set_coalesce(all));
  for (int i = 0; i < stores.count; i++) {
    isl_map *to_come = isl_map_from_domain_and_range(
        isl_set_copy(stores.at[i]->domain), isl_set_copy(all));
    for (int j = 0; j < stores.count; j++)
      to_come = isl_map_subtract(
          to_come, isl_map_apply_range(
                       earlier(m, stores.at[i]->access, stores.at[j]->access),
                       isl_map_copy(rows[j])));
    isl_map *own =
        isl_map_apply_range(isl_map_reverse(to_come), isl_map_copy(rows[i]));
    prior = isl_map_coalesce(i ? isl_map_union(prior, own) : own);
  }
  return POLLY_KEEP(m->arena, prior);
}

/* The loop that moves a store from row to row, or NULL. */
static const struct loop *driver_of(struct model *m,
                                    const struct store *store) {
  int depth = polly_poly_depth(m, store->subscripts[0]);
  return depth ? polly_loop_at(m, store->access->block, depth) : NULL;
}

static bool descends(struct model *m, store_list turn) {
  for (int i = 0; i < turn.count; i++) {
    polly_poly row = turn.at[i]->subscripts[0];
    if (!polly_poly_is_fixed(row))
      return polly_poly_constant_part(
                 polly_poly_coefficient(row, -polly_poly_depth(m, row))) < 0;
  }
  return false;
}

/* From the steps of a turn, which go in lexicographic order, to their rows. */
static __isl_give isl_map *steps_of(struct model *m, store_list turn) {
  isl_map *steps = NULL;
  for (int i = 0; i < turn.count; i++) {
    polly_poly key[POLLY_MAX_HOPS + 1];
    int levels = turn.at[i]->stored->footprint.rows.levels;
    for (int k = 0; k < levels; k++)
      key[k] = polly_poly_scale(turn.at[i]->subscripts[k],
                                k == 0 && descends(m, turn) ? -1 : 1);
    key[levels] = polly_poly_constant(m->arena, i);
    isl_map *own = isl_map_apply_range(
        isl_map_reverse(polly_map_to(m, turn.at[i]->domain, key, levels + 1)),
        row_written(m, turn.at[i]));
    steps = i ? isl_map_union(steps, own) : own;
  }
  return steps;
}

/* The check also reads the entries in gaps, each just before the next row. */
static bool can_be_walked(struct model *m, store_list turn) {
  int levels = turn.at[0]->stored->footprint.rows.levels;
  for (int i = 0; turn.count > 1 && i < turn.count; i++) {
    const struct store *store = turn.at[i];
    if (store->stored->footprint.rows.levels != levels ||
        !polly_is_box(POLLY_KEEP(m->arena, isl_map_range(polly_map_to(
                                               m, store->domain,
                                               store->subscripts, levels))),
                      true))
      return false;
  }
  return true;
}

static bool take_turn(struct order *o, store_list turn) {
  struct model *m = o->m;
  if (!can_be_walked(m, turn))
    return false;
  isl_map *steps = POLLY_KEEP(m->arena, steps_of(m, turn));
  isl_map *wrong = isl_map_subtract_range(
      isl_map_apply_range(isl_map_copy(steps), isl_map_copy(o->prior)),
      isl_set_copy(o->cleared));
  isl_map *so_far = isl_map_lex_ge(isl_space_domain(isl_map_get_space(steps)));
  wrong =
      isl_map_subtract(wrong, isl_map_apply_range(so_far, isl_map_copy(steps)));
  isl_set *bad = POLLY_KEEP(m->arena, isl_map_params(wrong));
  if (isl_set_is_disjoint(bad, m->context) != isl_bool_true)
    return false;
  o->bad = POLLY_KEEP(m->arena,
                      isl_set_union(isl_set_copy(o->bad), isl_set_copy(bad)));
  o->cleared = POLLY_KEEP(m->arena, isl_set_coalesce(isl_set_union(
                                        isl_set_copy(o->cleared),
                                        isl_map_range(isl_map_copy(steps)))));
  struct polly_turn taken = {.descending = descends(m, turn)};
  for (int i = 0; i < turn.count; i++)
    POLLY_PUSH(m->arena, taken.stores, turn.at[i]->stored);
  POLLY_PUSH(m->arena, m->origin->turns, taken);
  return true;
}

static bool go_together(struct model *m, const struct store *a,
                        const struct store *b) {
  return a == b ||
         (driver_of(m, a) && driver_of(m, a) == driver_of(m, b) &&
          (a->when == b->when ||
           isl_set_plain_is_equal(a->when, b->when) == isl_bool_true));
}

/* Each turn is that of the stores which one loop moves from row to row. */
static bool take_turns_by_loop(struct order o, isl_set **bad) {
  struct model *m = o.m;
  for (int i = 0; i < o.stores.count; i++) {
    store_list turn = {0}, rest = {0};
    for (int j = 0; j < o.stores.count; j++) {
      store_list *to =
          go_together(m, o.stores.at[i], o.stores.at[j]) ? &turn : &rest;
      POLLY_PUSH(m->arena, *to, o.stores.at[j]);
    }
    if (turn.at[0] == o.stores.at[i] && take_turn(&o, turn)) {
      o.stores = rest;
      i = -1;
    }
  }
  *bad = o.bad;
  return o.stores.count == 0;
}

const struct store *polly_find_turns(struct model *m) {
  struct order o = {.m = m};
  for (int i = 0; i < m->origin->table_hazards.count; i++) {
    const struct store *store =
        &m->written.at[m->origin->table_hazards.at[i]->store];
    if (store->stored->footprint.rows.levels &&
        (!o.stores.count || o.stores.at[o.stores.count - 1] != store))
      POLLY_PUSH(m->arena, o.stores, store);
  }
  if (!o.stores.count)
    return NULL;
  o.prior = find_prior(m, o.stores);
  o.cleared = POLLY_KEEP(
      m->arena, isl_set_empty(isl_space_range(isl_map_get_space(o.prior))));
  o.bad = POLLY_KEEP(m->arena, isl_set_empty(isl_set_get_space(m->context)));
  isl_set *bad;
  if (!take_turns_by_loop(o, &bad)) {
    m->origin->turns.count = 0;
    if (!take_turn(&o, o.stores))
      return o.stores.at[0];
    bad = o.bad;
  }
  m->origin->in_turn = POLLY_KEEP(
      m->arena, isl_set_coalesce(isl_set_complement(isl_set_copy(bad))));
  return NULL;
}
