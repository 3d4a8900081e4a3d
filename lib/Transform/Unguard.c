/* A load needs no guard where its cell is known to exist: between cells of the
 * same array, or of the same row of a table, that are surely accessed. */
#include "Flow.h"
#include <isl/constraint.h>

enum { MAX_BORDERS = 3, MAX_STATEMENTS = 48 };

struct unguarder {
  struct polly_scop *scop;
  isl_set **existing; /* by array, found when first asked for */
};

static const struct polly_access *loaded_by(const struct polly_statement *s,
                                            const struct polly_op *op) {
  return op->opcode == POLLY_OP_LOAD ? &s->reads.at[op->access] : NULL;
}

static int widest_guarded(const struct polly_scop *scop, int array) {
  int bits = 0;
  for (int i = 0; i < scop->statements.count; i++) {
    const struct polly_statement *s = &scop->statements.at[i];
    for (int j = 0; j < s->ops.count; j++) {
      const struct polly_access *read = loaded_by(s, &s->ops.at[j]);
      if (read && read->array == array && s->ops.at[j].guard != POLLY_NONE &&
          read->type.bits > bits)
        bits = read->type.bits;
    }
  }
  return bits;
}

/* A narrow access does not vouch for a wider one at the same place. */
static __isl_give isl_set *surely_accessed(const struct polly_scop *scop,
                                           int array) {
  int bits = widest_guarded(scop, array);
  isl_set *all = isl_set_empty(isl_space_add_unnamed_tuple_ui(
      isl_set_get_space(scop->context), (unsigned)scop->arrays.at[array].rank));
  for (int i = 0; i < scop->statements.count; i++) {
    const struct polly_statement *s = &scop->statements.at[i];
    for (int j = 0; j <= s->ops.count; j++) {
      bool is_write = j == s->ops.count;
      const struct polly_access *access =
          is_write ? &s->write : loaded_by(s, &s->ops.at[j]);
      if (access && access->array == array && access->type.bits >= bits &&
          (is_write ? s->guard : s->ops.at[j].guard) == POLLY_NONE)
        all = isl_set_union(
            all, isl_map_range(polly_access_relation(scop, s, access)));
    }
  }
  return isl_set_coalesce(all);
}

/* A stride that is not a constant may be negative. */
static isl_set *existing_cells(const struct unguarder *u, int index) {
  if (u->existing[index])
    return u->existing[index];
  const struct polly_array *array = &u->scop->arrays.at[index];
  unsigned along = 0;
  for (int k = array->rows.levels; k < array->rank; k++)
    along |= (unsigned)(array->strides[k].origin == POLLY_NONE) << k;
  return u->existing[index] =
             POLLY_KEEP(u->scop->arena,
                        polly_set_fill(surely_accessed(u->scop, index), along));
}

/* The instances in which a guarded load might find no cell; NULL for other
 * operations. */
static isl_set *in_doubt(const struct unguarder *u,
                         const struct polly_statement *s,
                         const struct polly_op *op) {
  const struct polly_access *read = loaded_by(s, op);
  if (!read || op->guard == POLLY_NONE ||
      u->scop->arrays.at[read->array].kind == POLLY_ARRAY_TEMPORARY ||
      isl_set_involves_locals(s->domain) != isl_bool_false ||
      isl_multi_aff_involves_locals(read->subscripts) != isl_bool_false)
    return NULL;
  isl_set *safe =
      isl_set_preimage_multi_aff(isl_set_copy(existing_cells(u, read->array)),
                                 isl_multi_aff_copy(read->subscripts));
  isl_set *all = isl_set_intersect_params(isl_set_copy(s->domain),
                                          isl_set_copy(u->scop->context));
  return POLLY_KEEP(u->scop->arena, isl_set_subtract(all, safe));
}

static int count_equalities(__isl_take isl_set *set) {
  isl_basic_set *hull = isl_set_affine_hull(set);
  int count = isl_basic_set_n_constraint(hull);
  isl_basic_set_free(hull);
  return count;
}

static isl_set *simplified(const struct polly_scop *scop,
                           __isl_take isl_set *set) {
  return POLLY_KEEP(scop->arena, polly_gist(isl_set_coalesce(set),
                                            isl_set_copy(scop->context)));
}

typedef POLLY_LIST(struct polly_statement) statement_list;

/* A recurrence becomes a wavefront only if its loads are whole vectors. So the
 * faces of the domain at which they may reach outside become statements of
 * their own. */
static void cut_off_borders(const struct unguarder *u,
                            struct polly_statement *s, statement_list *to) {
  isl_set *border = isl_set_empty(isl_set_get_space(s->domain));
  for (int i = 0; i < s->ops.count; i++) {
    const struct polly_access *read = loaded_by(s, &s->ops.at[i]);
    isl_set *own = read && read->array == s->write.array
                       ? in_doubt(u, s, &s->ops.at[i])
                       : NULL;
    border = own ? isl_set_union(border, isl_set_copy(own)) : border;
  }
  border = isl_set_make_disjoint(isl_set_coalesce(border));
  isl_basic_set_list *faces = isl_set_get_basic_set_list(border);
  isl_set *inner =
      simplified(u->scop, isl_set_subtract(isl_set_copy(s->domain), border));
  int count = isl_basic_set_list_size(faces), before = to->count;
  bool thin = count > 0 && count <= MAX_BORDERS &&
              isl_set_n_basic_set(inner) == 1 &&
              isl_set_is_empty(inner) == isl_bool_false;
  for (int i = 0; thin && i < count; i++) {
    isl_set *face = isl_set_from_basic_set(isl_basic_set_list_get_at(faces, i));
    struct polly_statement copy = *s;
    copy.domain = simplified(u->scop, isl_set_copy(face));
    copy.name = polly_arena_printf(u->scop->arena, "%s_border%d", s->name, i);
    thin = count_equalities(face) > count_equalities(isl_set_copy(inner)) &&
           copy.domain;
    polly_prune_operations(u->scop, &copy); /* for lists of its own */
    POLLY_PUSH(u->scop->arena, *to, copy);
  }
  isl_basic_set_list_free(faces);
  if (thin)
    s->domain = inner;
  else
    to->count = before;
}

int polly_unguard_loads(struct polly_scop *scop) {
  struct unguarder u = {scop,
                        POLLY_NEW(scop->arena, isl_set *, scop->arrays.count)};
  statement_list all = {0};
  for (int i = 0; i < scop->statements.count; i++) {
    struct polly_statement s = scop->statements.at[i];
    if (s.guard == POLLY_NONE && s.depth > 1 && !s.pinned &&
        scop->statements.count + all.count - i < MAX_STATEMENTS)
      cut_off_borders(&u, &s, &all);
    POLLY_PUSH(scop->arena, all, s);
  }
  int changes = all.count - scop->statements.count;
  scop->statements.at = all.at;
  scop->statements.count = all.count;
  for (int i = 0; i < all.count; i++)
    for (int j = 0; j < all.at[i].ops.count; j++) {
      isl_set *doubt = in_doubt(&u, &all.at[i], &all.at[i].ops.at[j]);
      if (doubt && isl_set_is_empty(doubt) == isl_bool_true) {
        all.at[i].ops.at[j].guard = POLLY_NONE;
        all.at[i].ops.at[j].was_guarded = true;
        changes++;
      }
    }
  return changes;
}
