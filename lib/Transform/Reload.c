/* Two rules remove the temporaries that LLVM's promotion of cells and reuse of
 * loads leave behind. Each only proposes, and isl confirms. */
#include "Flow.h"
#include "polly/Normalise.h"

enum { MAX_ROUNDS = 4, FEW_OPERATIONS = 8, MAX_OPERATIONS = 1500 };

/* One read of a temporary. */
struct reload {
  struct polly_scop *scop;
  int reader, read, array;
  isl_map **flows; /* by writer, found when first asked for */
};

static struct polly_statement *statement(const struct reload *r, int index) {
  return &r->scop->statements.at[index];
}

static isl_map *flow_from(const struct reload *r, int writer) {
  if (!r->flows[writer])
    r->flows[writer] = POLLY_KEEP(
        r->scop->arena,
        polly_flow(r->scop, r->reader,
                   &statement(r, r->reader)->reads.at[r->read], writer));
  return r->flows[writer];
}

static bool is_memory(const struct polly_scop *scop, int array) {
  return scop->arrays.at[array].kind != POLLY_ARRAY_TEMPORARY;
}

/* A local array holds nothing beyond its iteration, but the temporary may. */
static bool outlives(const struct reload *r, int array) {
  return r->scop->arrays.at[r->array].rank <
         r->scop->arrays.at[array].lifetime.depth;
}

/* The access through which statement `other` sees the value that `writer` puts
 * in the temporary: the load that it copies, or a store of the same value. */
static const struct polly_access *witness(const struct reload *r, int writer,
                                          int other) {
  const struct polly_statement *w = statement(r, writer),
                               *x = statement(r, other);
  const struct polly_op *value = &w->ops.at[w->value];
  const struct polly_access *access = NULL;
  if (other == writer && value->opcode == POLLY_OP_LOAD &&
      value->guard == POLLY_NONE)
    access = &w->reads.at[value->access];
  else if (other != r->reader && w->identity && x->identity == w->identity &&
           x->guard == POLLY_NONE && polly_shared_depth(w, x) == x->depth)
    access = &x->write;
  return access && is_memory(r->scop, access->array) ? access : NULL;
}

/* From the reader's instances to a cell that still holds `writer`'s value. */
static __isl_give isl_map *cells_holding(const struct reload *r, int writer,
                                         int other,
                                         const struct polly_access *access) {
  const struct polly_statement *x = statement(r, other);
  isl_map *pairs = isl_map_copy(flow_from(r, writer));
  if (other != writer) {
    pairs = isl_map_project_out(pairs, isl_dim_out, x->depth,
                                statement(r, writer)->depth - x->depth);
    pairs = isl_map_intersect_range(pairs, isl_set_copy(x->domain));
    pairs = isl_map_intersect(pairs, polly_earlier(r->scop, r->reader, other));
  }
  isl_map *cells = isl_map_apply_range(
      isl_map_copy(pairs),
      isl_map_from_multi_aff(isl_multi_aff_copy(access->subscripts)));
  pairs =
      polly_undisturbed(r->scop, pairs, r->reader, other, access->array, cells);
  return isl_map_intersect_domain(cells, isl_map_domain(pairs));
}

static bool has_witness(const struct reload *r, int writer, int array) {
  for (int i = 0; i < r->scop->statements.count; i++)
    if (witness(r, writer, i) && witness(r, writer, i)->array == array)
      return true;
  return false;
}

static bool is_writer(const struct reload *r, int index) {
  return statement(r, index)->write.array == r->array;
}

static bool read_from(const struct reload *r, int array) {
  struct polly_scop *scop = r->scop;
  struct polly_statement *s = statement(r, r->reader);
  POLLY_LIST(isl_map *) proposals = {0};
  isl_map *known = NULL;
  int alignment = s->reads.at[r->read].alignment;
  for (int w = 0; w < scop->statements.count; w++)
    for (int x = 0; is_writer(r, w) && x < scop->statements.count; x++) {
      const struct polly_access *access = witness(r, w, x);
      if (!access || access->array != array)
        continue;
      isl_map *cells = POLLY_KEEP(scop->arena, cells_holding(r, w, x, access));
      known = proposals.count ? isl_map_union(known, isl_map_copy(cells))
                              : isl_map_copy(cells);
      POLLY_PUSH(scop->arena, proposals, cells);
      alignment = access->alignment < alignment ? access->alignment : alignment;
    }
  isl_multi_aff *subscripts = NULL;
  /* Later writers tend to be those in the loop, whose function is general. */
  for (int i = proposals.count - 1; i >= 0 && !subscripts; i--)
    subscripts =
        polly_uniform_function(scop, proposals.at[i], s->domain, known);
  isl_map_free(known);
  if (subscripts)
    s->reads.at[r->read] =
        (struct polly_access){array, s->reads.at[r->read].type, alignment,
                              subscripts, .origin = POLLY_NONE};
  return subscripts;
}

/* The first rule: read the array cell that always equals the temporary. */
static bool mirror(const struct reload *r) {
  for (int array = 0; array < r->scop->arrays.count; array++) {
    bool all = is_memory(r->scop, array) && !outlives(r, array);
    for (int w = 0; all && w < r->scop->statements.count; w++)
      all = !is_writer(r, w) || has_witness(r, w, array);
    if (all && read_from(r, array))
      return true;
  }
  return false;
}

static bool is_only_reader(const struct reload *r) {
  int reads = 0;
  for (int i = 0; i < r->scop->statements.count; i++)
    for (int j = 0; j < statement(r, i)->reads.count; j++)
      reads += statement(r, i)->reads.at[j].array == r->array;
  return reads == 1;
}

/* Moving work is free; repeating it is worth while only if it is cheap. */
static bool is_worth_forwarding(const struct reload *r, int writer) {
  const struct polly_statement *w = statement(r, writer),
                               *s = statement(r, r->reader);
  bool costly = false;
  for (int i = 0; i < w->ops.count; i++)
    costly |= w->ops.at[i].opcode == POLLY_OP_DIVIDE ||
              w->ops.at[i].opcode == POLLY_OP_SQRT ||
              w->ops.at[i].opcode == POLLY_OP_SCALAR;
  if (w->pinned || w->ops.count + s->ops.count > MAX_OPERATIONS)
    return false;
  if (!costly && w->ops.count <= FEW_OPERATIONS)
    return true;
  bool beside = w->depth == s->depth && polly_shared_depth(w, s) == s->depth;
  return beside && is_only_reader(r) &&
         (!costly ||
          (writer < r->reader &&
           r->scop->arrays.at[r->array].rank == s->depth &&
           isl_set_is_equal(w->domain, s->domain) == isl_bool_true) ||
          (w->identity && w->identity == s->identity &&
           isl_set_is_equal(w->domain, s->domain) == isl_bool_true));
}

/* Would `read` of the writer give the same at the reader? */
static bool is_unchanged(const struct reload *r, int writer,
                         const struct polly_access *read) {
  const struct polly_array *array = &r->scop->arrays.at[read->array];
  const struct polly_statement *s = statement(r, r->reader);
  isl_map *flow = flow_from(r, writer);
  if (!read->subscripts || outlives(r, read->array))
    return !read->subscripts;
  isl_map *cells = isl_map_apply_range(
      isl_map_copy(flow),
      isl_map_from_multi_aff(isl_multi_aff_copy(read->subscripts)));
  bool fits = is_memory(r->scop, read->array);
  if (!fits && array->rank <= polly_shared_depth(s, statement(r, writer))) {
    isl_map *own = isl_map_from_multi_aff(
        isl_multi_aff_copy(polly_leading_counters(r->scop, s, array->rank)));
    fits = isl_map_is_subset(cells, own) == isl_bool_true;
    isl_map_free(own);
  }
  isl_map *safe = fits
                      ? polly_undisturbed(r->scop, isl_map_copy(flow),
                                          r->reader, writer, read->array, cells)
                      : NULL;
  bool unchanged = fits && isl_map_is_subset(flow, safe) == isl_bool_true;
  isl_map_free(cells);
  isl_map_free(safe);
  return unchanged;
}

/* Appends the operations of `from` at the instance that `function` gives, and
 * returns its value; POLLY_NONE if isl fails. */
static int append_statement(struct polly_scop *scop, struct polly_statement *to,
                            const struct polly_statement *from,
                            isl_multi_aff *function) {
  struct polly_statement moved = polly_statement_recount(scop, from, function);
  int *renamed = POLLY_NEW(scop->arena, int, moved.ops.count);
  int first_read = to->reads.count;
  for (int i = 0; i < moved.reads.count; i++) {
    struct polly_access read = moved.reads.at[i];
    if (!is_memory(scop, read.array) &&
        !(read.subscripts = polly_leading_counters(
              scop, to, scop->arrays.at[read.array].rank)))
      return POLLY_NONE;
    POLLY_PUSH(scop->arena, to->reads, read);
  }
  for (int i = 0; i < moved.ops.count; i++) {
    struct polly_op op = moved.ops.at[i];
    if (polly_is_read(&op))
      op.access += first_read;
    renamed[i] = polly_append_operation(scop->arena, to, op, renamed);
  }
  return moved.domain ? renamed[moved.value] : POLLY_NONE;
}

static bool splice(const struct reload *r, int writer,
                   isl_multi_aff *function) {
  struct polly_arena *arena = r->scop->arena;
  struct polly_statement *old = statement(r, r->reader), new = *old;
  int *renamed = POLLY_NEW(arena, int, old->ops.count);
  new.ops.count = new.reads.count = 0;
  for (int i = 0; i < old->reads.count; i++)
    POLLY_PUSH(arena, new.reads, old->reads.at[i]);
  int value = append_statement(r->scop, &new, statement(r, writer), function);
  if (value == POLLY_NONE)
    return false;
  for (int i = 0; i < old->ops.count; i++) {
    const struct polly_op *op = &old->ops.at[i];
    bool is_the_read = op->opcode == POLLY_OP_LOAD && op->access == r->read;
    renamed[i] =
        is_the_read ? value : polly_append_operation(arena, &new, *op, renamed);
  }
  new.value = renamed[old->value];
  new.guard = old->guard == POLLY_NONE ? POLLY_NONE : renamed[old->guard];
  *old = new;
  polly_prune_operations(r->scop, old);
  /* A call has moved, and need no longer be made where it was. */
  for (int i = 0; i < statement(r, writer)->ops.count; i++)
    statement(r, writer)->ops.at[i].sets_errno = false;
  return true;
}

/* The second rule: compute the value again where it is used. */
static bool forward(const struct reload *r) {
  const struct polly_statement *s = statement(r, r->reader);
  for (int w = 0; w < r->scop->statements.count; w++)
    if (is_writer(r, w) && polly_reads_array(statement(r, w), r->array))
      return false;
  for (int w = r->reader - 1; w >= 0; w--) {
    if (!is_writer(r, w) || !is_worth_forwarding(r, w))
      continue;
    isl_multi_aff *function = polly_uniform_function(
        r->scop, flow_from(r, w), s->domain, flow_from(r, w));
    bool unchanged = function;
    for (int i = 0; unchanged && i < statement(r, w)->reads.count; i++)
      unchanged = is_unchanged(r, w, &statement(r, w)->reads.at[i]);
    if (unchanged)
      return splice(r, w, function);
  }
  return false;
}

static bool try_rule(struct polly_scop *scop, int reader, int read,
                     bool (*rule)(const struct reload *)) {
  struct reload r = {scop, reader, read,
                     scop->statements.at[reader].reads.at[read].array, NULL};
  if (is_memory(scop, r.array) || scop->statements.at[reader].pinned)
    return false;
  for (int w = 0; w < scop->statements.count; w++)
    if (is_writer(&r, w) && statement(&r, w)->guard != POLLY_NONE)
      return false;
  r.flows = POLLY_NEW(scop->arena, isl_map *, scop->statements.count);
  return rule(&r);
}

static int apply(struct polly_scop *scop, bool (*rule)(const struct reload *)) {
  int changes = 0;
  for (int i = 0; i < scop->statements.count; i++)
    for (int j = scop->statements.at[i].reads.count - 1; j >= 0; j--)
      changes +=
          j < scop->statements.at[i].reads.count && try_rule(scop, i, j, rule);
  return changes + polly_remove_dead_statements(scop);
}

int polly_normalise_reload(struct polly_scop *scop, unsigned long quota) {
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  polly_quota_begin(ctx, quota);
  int total = polly_unguard_loads(scop), changes = 1;
  for (int round = 0; round < MAX_ROUNDS && changes; round++) {
    changes = apply(scop, mirror);
    changes += apply(scop, forward);
    total += changes;
  }
  polly_quota_end(ctx);
  return total;
}
