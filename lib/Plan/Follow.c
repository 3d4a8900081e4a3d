/* Turns an isl schedule into a tree of plain loops. */
#include "Planner.h"

/* A statement, or a part of one on which its schedule is affine. */
struct timed {
  const struct polly_piece *piece;
  /* The schedule's `dimensions`, and then the counters, which settle whatever
   * it leaves open. */
  isl_multi_aff *time;
  int dimensions;
};

struct follower {
  struct polly_arena *arena;
  const struct polly_piece *whole;
  POLLY_LIST(struct timed) parts;
};

static isl_stat add_part(isl_set *where, isl_multi_aff *time, void *user) {
  struct follower *follower = user;
  struct polly_piece *piece =
      polly_piece_derive(follower->arena, follower->whole);
  piece->domain = POLLY_KEEP(
      follower->arena, isl_set_intersect(where, isl_set_copy(piece->domain)));
  int dimensions = isl_multi_aff_size(time);
  time = isl_multi_aff_flat_range_product(
      time,
      isl_multi_aff_identity_on_domain_space(isl_set_get_space(piece->domain)));
  struct timed part = {piece, POLLY_KEEP(follower->arena, time), dimensions};
  POLLY_PUSH(follower->arena, follower->parts, part);
  return isl_stat_ok;
}

/* False unless every instance has a time. */
static bool add_statement(struct follower *follower, isl_union_map *times,
                          isl_set *context) {
  const struct polly_statement *statement = follower->whole->statement;
  isl_set *named = isl_set_set_tuple_name(
      isl_set_universe(isl_set_get_space(statement->domain)), statement->name);
  isl_union_map *own = isl_union_map_intersect_domain(
      isl_union_map_copy(times), isl_union_set_from_set(named));
  isl_set *needed = POLLY_KEEP(
      follower->arena, isl_set_intersect_params(isl_set_copy(statement->domain),
                                                isl_set_copy(context)));
  if (isl_union_map_is_empty(own) != isl_bool_false) {
    isl_union_map_free(own);
    return isl_set_is_empty(needed) == isl_bool_true;
  }
  isl_map *map =
      isl_map_reset_tuple_id(isl_map_from_union_map(own), isl_dim_in);
  map = isl_map_align_params(isl_map_flatten_range(map),
                             isl_set_get_space(statement->domain));
  map = polly_gist_domain(map, isl_set_copy(statement->domain));
  isl_pw_multi_aff *time = isl_pw_multi_aff_from_map(map);
  isl_pw_multi_aff_foreach_piece(time, add_part, follower);
  isl_set *timed = POLLY_KEEP(follower->arena, isl_pw_multi_aff_domain(time));
  return isl_set_is_subset(needed, timed) == isl_bool_true;
}

/* The position of a part in dimension `d`, if it is a constant. */
static bool position(const struct timed *part, int d, long *value) {
  isl_aff *row = isl_multi_aff_get_at(part->time, d);
  bool is_constant = isl_aff_is_cst(row) == isl_bool_true &&
                     polly_val_to_long(isl_aff_get_constant_val(row), value);
  isl_aff_free(row);
  return is_constant;
}

/* The counter that the row fixes, if it has just one. */
static int only_counter(isl_aff *row) {
  int found = POLLY_NONE;
  if (isl_aff_dim(row, isl_dim_div))
    return POLLY_NONE;
  for (int c = 0; c < isl_aff_dim(row, isl_dim_in); c++) {
    if (isl_aff_involves_dims(row, isl_dim_in, c, 1) != isl_bool_true)
      continue;
    if (found != POLLY_NONE)
      return POLLY_NONE;
    found = c;
  }
  return found;
}

static const struct polly_node *loop_over(struct polly_arena *arena,
                                          const struct timed *parts, int count,
                                          int d,
                                          const struct polly_node *body) {
  struct polly_axis *axis = POLLY_NEW(arena, struct polly_axis, 1);
  for (int i = 0; i < count; i++) {
    isl_aff *row = isl_multi_aff_get_at(parts[i].time, d);
    polly_axis_bind(arena, axis, parts[i].piece, only_counter(row), row);
  }
  return polly_wrap(arena, POLLY_LOOP, axis, body);
}

/* Do the first `count` dimensions tell all instances of the part apart? */
static bool is_settled(const struct timed *part, int count) {
  isl_multi_aff *time = isl_multi_aff_copy(part->time);
  time = isl_multi_aff_drop_dims(time, isl_dim_out, count,
                                 isl_multi_aff_size(time) - count);
  isl_map *map = isl_map_intersect_domain(isl_map_from_multi_aff(time),
                                          isl_set_copy(part->piece->domain));
  isl_bool is_injective = isl_map_is_injective(map);
  isl_map_free(map);
  return is_injective != isl_bool_false;
}

static const struct polly_node *alone(struct polly_arena *arena,
                                      const struct timed *part, int d) {
  long value;
  if (d >= isl_multi_aff_size(part->time) ||
      (d >= part->dimensions && is_settled(part, d)))
    return polly_node_leaf(arena, part->piece);
  const struct polly_node *body = alone(arena, part, d + 1);
  return position(part, d, &value) ? body : loop_over(arena, part, 1, d, body);
}

/* Sorts by position, keeping the order of equals. False if one has none. */
static bool sort(struct timed *parts, long *positions, int count, int d) {
  for (int i = 0; i < count; i++)
    if (!position(&parts[i], d, &positions[i]))
      return false;
  for (int i = 1; i < count; i++) {
    struct timed part = parts[i];
    long own = positions[i];
    int j = i;
    for (; j > 0 && positions[j - 1] > own; j--) {
      parts[j] = parts[j - 1];
      positions[j] = positions[j - 1];
    }
    parts[j] = part;
    positions[j] = own;
  }
  return true;
}

static const struct polly_node *arrange(struct polly_arena *arena,
                                        struct timed *parts, int count, int d) {
  if (count == 0)
    return NULL;
  if (count == 1)
    return alone(arena, parts, d);
  long *positions = POLLY_NEW(arena, long, count);
  bool is_over = d >= parts->dimensions;
  if (!is_over && !sort(parts, positions, count, d))
    return loop_over(arena, parts, count, d,
                     arrange(arena, parts, count, d + 1));
  const struct polly_node *tree = NULL;
  for (int first = 0, end; first < count; first = end) {
    end = first + 1;
    while (!is_over && end < count && positions[end] == positions[first])
      end++;
    tree = polly_then(arena, tree,
                      arrange(arena, parts + first, end - first, d + !is_over));
  }
  return tree;
}

const struct polly_node *polly_tree_from(const struct polly_scop *scop,
                                         __isl_keep isl_schedule *order) {
  struct follower follower = {.arena = scop->arena};
  const struct polly_piece *pieces = polly_pieces_of(scop);
  isl_union_map *times = POLLY_KEEP(scop->arena, isl_schedule_get_map(order));
  for (int s = 0; s < scop->statements.count; s++) {
    follower.whole = &pieces[s];
    if (!add_statement(&follower, times, scop->context))
      return NULL;
  }
  return arrange(scop->arena, follower.parts.at, follower.parts.count, 0);
}
