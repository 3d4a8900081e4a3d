/* From byte offsets to the subscripts of arrays. */
#ifndef POLLY_ANALYSIS_SHAPE_H
#define POLLY_ANALYSIS_SHAPE_H
#include "Model.h"

/* An access, or one of the choices of its address. */
struct reference {
  struct access *access;
  isl_set *when; /* NULL if the access has no choice */
  isl_set *domain;
  int64_t bytes;
  struct path path;
  polly_poly offset;
  polly_poly subscripts[POLLY_MAX_RANK];
};

/* The references that go through one base pointer: an array. */
struct group {
  LLVMValueRef base;
  struct polly_rows rows;
  int64_t entry_bytes[POLLY_MAX_HOPS];
  bool written;
  POLLY_LIST(struct reference) references;
  int rank;
  polly_poly strides[POLLY_MAX_RANK];
};

/* An address with its base chosen. */
struct location {
  isl_set *when;
  LLVMValueRef base;
  struct path path;
  polly_poly offset;
};

/* Access.c. Is each choice of `address` linear, or that of a triangle? */
bool polly_is_regular(struct model *m, const struct term *address);

/* Arrays.c. */

bool polly_add_arrays(struct model *m);

/* Pieces.c. */
bool polly_add_pieces(struct model *m, const struct reference *r, int rank,
                      int array);
void polly_merge_pieces(struct model *m, struct access *access);

/* Table.c. */
int polly_count_locations(const struct term *address);
struct location polly_location(const struct term *address, int i);
void polly_rejoin_tables(struct model *m);
bool polly_secure_entries(struct model *m);
void polly_describe_table(struct model *m, struct location at,
                          struct group *key);
__isl_give isl_map *polly_map_to(struct model *m, isl_set *domain,
                                 const polly_poly *values, int count);
/* Unless `without_gaps`, its last dimension may have gaps. */
bool polly_is_box(__isl_keep isl_set *set, bool without_gaps);
/* From each row to its columns; NULL if all rows have much the same. */
isl_map *polly_ragged_columns(struct model *m, const struct group *group);

/* Packed.c. Moves the counter of a triangle's rows into the path. */
void polly_describe_triangle(struct model *m, struct location *at,
                             struct group *key);
/* Adds the rows' dimension, and takes it out of the offsets in `columns`. */
bool polly_find_packed_rows(struct model *m, struct group *group,
                            polly_poly *columns);

/* Shape.c. Finds the strides and subscripts, such that each offset is the sum
 * of their products. The check sees to it that written cells are distinct. */
bool polly_find_shape(struct model *m, struct group *group);

struct shaper {
  struct model *m;
  struct group *group;
  polly_poly *rest; /* of each reference's offset */
};

polly_poly *polly_new_subscripts(const struct shaper *s);
bool polly_add_dimension(struct shaper *s, polly_poly stride,
                         const polly_poly *subscripts);
bool polly_add_scaled_dimension(struct shaper *s, polly_poly stride,
                                polly_poly *subscripts, int64_t factor);

/* Strides.c. */
bool polly_add_constant_dimensions(struct shaper *s);

/* Columns.c. */
bool polly_settle_columns(struct model *m, struct group *group);
bool polly_refuse_shapes(struct model *m, const struct group *group,
                         const struct reference *r);

/* Sample.c. Evaluation fails unless the point has a say in the value.
 * Invariants that neither it nor `stride` has, such as offsets, count as 0. */
isl_point *polly_sample(struct model *m, isl_set *domain);
bool polly_evaluate(struct model *m, isl_point *point, polly_poly p,
                    polly_poly stride, double *value);

/* Pool.c. Do two offsets from one base seem to lie in different arrays? Only
 * offsets that cross rows show where an array lies. */
bool polly_lie_apart(struct model *m, polly_poly a, polly_poly b);
bool polly_crosses_rows(polly_poly offset);
/* Do they begin at about one place, but with rows of different lengths? */
bool polly_differ_in_shape(polly_poly a, polly_poly b);
/* Do they step alike, and differ only by whole rows and a constant? */
bool polly_are_in_one_column(polly_poly a, polly_poly b);
/* Takes out of the offsets what only says where the array begins; or NULL. */
polly_poly polly_take_start(struct model *m, struct group *group);

/* Collapse.c. */
bool polly_collapse_channels(struct model *m);

/* Lookup.c. The bytes from its root that it may begin at; NULL if unknown. */
const struct polly_bound *polly_bound_lookup(struct model *m,
                                             struct access *lookup);

/* Alignment.c. Leaves the accesses the alignment that every cell has. */
void polly_level_alignments(struct group *group);

/* Lifetime.c. */
struct polly_lifetime polly_find_lifetime(struct model *m,
                                          const struct group *group);

/* Footprint.c. */
bool polly_add_footprint(struct model *m, const struct group *group, int array);
struct polly_footprint polly_bytes_at(struct model *m, int base, int64_t first,
                                      int64_t end);

/* Rivals.c. */
bool polly_add_lookup_footprint(struct model *m, struct access *lookup,
                                int base);

/* Sweep.c. The loops, inside the first `depth`, that run over some elements. */
struct sweep {
  int depth;
  isl_set *domain;
  polly_poly index; /* of the element, from 0 */
};
/* Adds the loops for `bytes` of an array that is shaped `like` one, or not. */
bool polly_plan_sweep(struct model *m, struct sweep *sweep,
                      const struct group *like, polly_poly bytes,
                      int64_t element_bytes, LLVMValueRef user);
polly_poly polly_in_whole_rows(struct model *m, const struct group *like,
                               polly_poly bytes);
/* Does so to the loop around `access` if it runs over several rows. */
bool polly_split_flat_loop(struct model *m, const struct access *access,
                           const struct group *like);

/* Memory.c. Gives the accesses of a memset or memcpy an element type and loops.
 * The groups are those of the plain accesses to the same bases, or NULL. */
bool polly_lower_memory_call(struct model *m, LLVMValueRef call,
                             const struct group *target,
                             const struct group *source);
/* What a memset stores in each element; NULL if that is no constant. */
LLVMValueRef polly_fill_value(struct model *m, LLVMValueRef call,
                              LLVMTypeRef type);

/* Invariant.c. Can the cell of a load ahead of the region be read again? */
bool polly_cell_remains(struct model *m, LLVMValueRef load);

#endif
