/* A work array that each iteration of a loop fills before it reads it becomes a
 * temporary, so that threads can each have their own. The last iteration also
 * copies its values to the array. */
#include "Flow.h"
#include "polly/Dependences.h"
#include "polly/Normalise.h"

/* The statements that use an array, and the outer loops that reuse it. */
struct scratch {
  int array, first, last, loops;
};

static bool uses(const struct polly_statement *s, int array) {
  return s->write.array == array || polly_reads_array(s, array);
}

/* Does `s` use only the cell that `fill` wrote for the same counters? */
static bool follows(struct polly_statement *s,
                    const struct polly_statement *fill) {
  int array = fill->write.array, extra = s->depth - fill->depth;
  if (extra < 0 || s->pinned ||
      (s->write.array == array && s->guard != POLLY_NONE))
    return false;
  isl_multi_aff *cell = isl_multi_aff_add_dims(
      isl_multi_aff_copy(fill->write.subscripts), isl_dim_in, extra);
  bool same = true;
  for (int i = 0; same && i <= s->reads.count; i++) {
    const struct polly_access *access = polly_access_at(s, i);
    same = access->array != array ||
           (polly_same_type(access->type, fill->write.type) &&
            isl_multi_aff_plain_is_equal(access->subscripts, cell) ==
                isl_bool_true);
  }
  isl_multi_aff_free(cell);
  return same && polly_runs_within(s, fill);
}

static isl_map *in_one_iteration(__isl_take isl_map *pairs, int loops) {
  for (int c = 0; c < loops; c++)
    pairs = isl_map_equate(pairs, isl_dim_in, c, isl_dim_out, c);
  return pairs;
}

static bool fills_once(const struct polly_scop *scop,
                       const struct polly_statement *fill, int loops) {
  isl_map *cells = polly_access_relation(scop, fill, &fill->write);
  isl_map *writers = isl_map_reverse(isl_map_copy(cells));
  isl_map *twins = in_one_iteration(isl_map_apply_range(cells, writers), loops);
  bool once = isl_map_is_single_valued(twins) == isl_bool_true;
  isl_map_free(twins);
  return once;
}

/* Has no `loops` if the array is not of that kind. */
static struct scratch scratch_of(const struct polly_scop *scop, int array) {
  struct scratch none = {0}, found = {array, POLLY_NONE, POLLY_NONE, 0};
  struct polly_statement *all = scop->statements.at;
  for (int i = scop->statements.count - 1; i >= 0; i--)
    if (uses(&all[i], array)) {
      found.first = i;
      found.last = found.last == POLLY_NONE ? i : found.last;
    }
  if (scop->arrays.at[array].kind != POLLY_ARRAY_MEMORY ||
      found.first == found.last || polly_reads_array(&all[found.first], array))
    return none;
  const struct polly_statement *fill = &all[found.first];
  while (found.loops < fill->depth &&
         !isl_multi_aff_involves_dims(fill->write.subscripts, isl_dim_in,
                                      found.loops, 1))
    found.loops++;
  if (!found.loops || found.loops == fill->depth ||
      polly_shared_depth(fill, &all[found.last]) < found.loops)
    return none;
  for (int i = found.first; i <= found.last; i++)
    if (uses(&all[i], array) && !follows(&all[i], fill))
      return none;
  return fills_once(scop, fill, found.loops) ? found : none;
}

/* Do work arrays alone tie the iterations of one loop around `inside`? */
static bool is_freed(const struct polly_scop *scop,
                     const struct polly_dependences *dependences,
                     const struct scratch *by_array,
                     const struct polly_statement *inside, int level) {
  const struct polly_statement *all = scop->statements.at;
  bool is_free = true;
  for (int i = 0; is_free && i < dependences->list.count; i++) {
    const struct polly_dependence *d = &dependences->list.at[i];
    if (by_array[d->array].loops > level ||
        polly_shared_depth(&all[d->source], inside) <= level ||
        polly_shared_depth(&all[d->sink], inside) <= level)
      continue;
    isl_map *carried =
        isl_map_order_lt(in_one_iteration(isl_map_copy(d->pairs), level),
                         isl_dim_in, level, isl_dim_out, level);
    is_free = isl_map_is_empty(carried) == isl_bool_true;
    isl_map_free(carried);
  }
  return is_free;
}

static void insert(struct polly_scop *scop, int position,
                   struct polly_statement statement) {
  for (int i = POLLY_PUSH(scop->arena, scop->statements, statement);
       i > position; i--)
    scop->statements.at[i] = scop->statements.at[i - 1];
  scop->statements.at[position] = statement;
}

/* The copy to the array, at the end of the loops of its last user. */
static void copy_out(struct polly_scop *scop, struct scratch scratch,
                     struct polly_statement copy, struct polly_access from) {
  const struct polly_statement *last = &scop->statements.at[scratch.last];
  int position = scratch.last;
  while (position < scop->statements.count &&
         polly_shared_depth(last, &scop->statements.at[position]) >= copy.depth)
    position++;
  for (int c = 0; c < copy.depth; c++)
    copy.loops[c] = last->loops[c];
  POLLY_PUSH(scop->arena, copy.reads, from);
  POLLY_PUSH(scop->arena, copy.ops,
             (struct polly_op){.opcode = POLLY_OP_LOAD,
                               .type = from.type,
                               .guard = POLLY_NONE,
                               .origin = POLLY_NONE});
  insert(scop, position, copy);
}

/* Changes nothing until isl has answered. */
static bool expand(struct polly_scop *scop, struct scratch scratch) {
  struct polly_arena *arena = scop->arena;
  const struct polly_statement *fill = &scop->statements.at[scratch.first];
  isl_set *latest = isl_map_range(isl_map_lexmax(
      isl_map_reverse(polly_access_relation(scop, fill, &fill->write))));
  struct polly_statement copy = {
      .name = polly_arena_printf(arena, "%s_last", fill->name),
      .depth = fill->depth,
      .domain = POLLY_KEEP(arena, isl_set_coalesce(latest)),
      .write = fill->write,
      .guard = POLLY_NONE};
  isl_multi_aff **cells = POLLY_NEW(arena, isl_multi_aff *, scratch.last + 1);
  for (int i = scratch.first; i <= scratch.last; i++)
    if (uses(&scop->statements.at[i], scratch.array) &&
        !(cells[i] = polly_leading_counters(scop, &scop->statements.at[i],
                                            copy.depth)))
      return false;
  if (isl_set_n_basic_set(copy.domain) != 1)
    return false;

  struct polly_array temporary = {
      .name = polly_arena_printf(arena, "%s_own",
                                 scop->arrays.at[scratch.array].name),
      .kind = POLLY_ARRAY_TEMPORARY,
      .base = POLLY_NONE,
      .rank = copy.depth};
  int own = POLLY_PUSH(arena, scop->arrays, temporary);
  for (int i = scratch.first; i <= scratch.last; i++)
    for (int j = 0; j <= scop->statements.at[i].reads.count; j++) {
      struct polly_access *access = polly_access_at(&scop->statements.at[i], j);
      if (access->array == scratch.array)
        *access = (struct polly_access){own, access->type, access->alignment,
                                        cells[i], POLLY_NONE};
    }
  copy_out(scop, scratch, copy, fill->write);
  return true;
}

int polly_normalise_expand(struct polly_scop *scop, unsigned long quota) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  int count = scop->arrays.count, found = 0, changes = 0;
  struct scratch *by_array = POLLY_NEW(scop->arena, struct scratch, count);
  polly_quota_begin(ctx, quota);
  for (int a = 0; a < count; a++)
    found += (by_array[a] = scratch_of(scop, a)).loops;
  if (polly_quota_end(ctx) != POLLY_DONE || !found)
    return 0;
  const struct polly_dependences *dependences =
      polly_dependences_compute(scop, quota);
  bool *frees = POLLY_NEW(scop->arena, bool, count);
  polly_quota_begin(ctx, quota);
  for (int a = 0; dependences && a < count; a++)
    for (int l = 0; l < by_array[a].loops && !frees[a]; l++)
      frees[a] = is_freed(scop, dependences, by_array,
                          &scop->statements.at[by_array[a].first], l);
  /* Each copy moves the statements after it. */
  for (int a = 0; a < count; a++) {
    struct scratch scratch =
        frees[a] ? scratch_of(scop, a) : (struct scratch){0};
    changes += scratch.loops && expand(scop, scratch);
  }
  polly_quota_end(ctx);
  return changes;
}
