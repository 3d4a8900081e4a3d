/* An access's subscripts as affine functions, each for some of its iterations.
 */
#include "Shape.h"
#include <string.h>

enum { MAX_PIECES = 27 };

struct splitter {
  struct model *m;
  struct access *access;
  int array;
};

static isl_stat add_piece(__isl_take isl_set *when,
                          __isl_take isl_multi_aff *subscripts, void *user) {
  const struct splitter *s = user;
  struct polly_arena *arena = s->m->arena;
  POLLY_PUSH(arena, s->access->pieces,
             (struct piece){POLLY_KEEP(arena, when), s->array,
                            POLLY_KEEP(arena, subscripts)});
  return isl_stat_ok;
}

bool polly_add_pieces(struct model *m, const struct reference *r, int rank,
                      int array) {
  isl_pw_multi_aff *all = isl_pw_multi_aff_from_domain(
      isl_set_copy(r->when ? r->when : m->universe));
  for (int k = 0; k < rank && isl_pw_multi_aff_n_piece(all) <= MAX_PIECES; k++)
    all = isl_pw_multi_aff_flat_range_product(
        all, isl_pw_multi_aff_from_pw_aff(polly_affine(m, r->subscripts[k])));
  struct splitter s = {m, r->access, array};
  bool done = isl_pw_multi_aff_foreach_piece(all, add_piece, &s) == isl_stat_ok;
  isl_pw_multi_aff_free(all);
  if (r->access->pieces.count > MAX_PIECES)
    return polly_refuse(m, r->access->instruction, "NonAffineAccess",
                        "the subscripts of %s have too many cases",
                        polly_array_name(m, r->access->pointer));
  return done && r->access->pieces.count > 0;
}

static bool agree(const struct access *access, const struct piece *a,
                  const struct piece *b) {
  if (a->array != b->array)
    return false;
  isl_set *where =
      isl_set_intersect(isl_set_copy(b->when), isl_set_copy(access->domain));
  isl_map *own = isl_map_intersect_domain(
      isl_map_from_multi_aff(isl_multi_aff_copy(b->subscripts)), where);
  isl_map *other = isl_map_from_multi_aff(isl_multi_aff_copy(a->subscripts));
  bool same = isl_map_is_subset(own, other) == isl_bool_true;
  isl_map_free(own);
  isl_map_free(other);
  return same;
}

/* LLVM often spells out a subscript's value for the first iteration. */
void polly_merge_pieces(struct model *m, struct access *access) {
  for (int i = 0; i < access->pieces.count; i++)
    for (int j = access->pieces.count - 1; j >= 0; j--) {
      struct piece *kept = &access->pieces.at[i],
                   *other = &access->pieces.at[j];
      if (i == j || !agree(access, kept, other))
        continue;
      kept->when = POLLY_KEEP(
          m->arena, isl_set_coalesce(isl_set_union(isl_set_copy(kept->when),
                                                   isl_set_copy(other->when))));
      access->pieces.count--;
      memmove(other, other + 1,
              (size_t)(access->pieces.count - j) * sizeof *other);
      i -= j < i;
    }
}
