/* From polynomials to isl and back. */
#ifndef POLLY_ANALYSIS_AFFINE_H
#define POLLY_ANALYSIS_AFFINE_H
#include "polly/Origin.h"

struct model;

struct atom {
  isl_pw_aff *function;
  int divisions;
};

struct bounds {
  bool has_low, has_high;
  int64_t low, high;
};

/* Affine.c. The varying variables of polynomials are counters, and "atoms":
 * piecewise quasi-affine functions of them. */
void polly_affine_begin(struct model *m);
polly_poly polly_counter(struct model *m, int depth);
polly_poly polly_atom(struct model *m, __isl_take isl_pw_aff *function);
int polly_add_atom(struct model *m, struct atom atom); /* gives its variable */
__isl_give isl_pw_aff *polly_affine(struct model *m, polly_poly p);
__isl_give isl_aff *polly_first_piece(__isl_take isl_pw_aff *function);
/* Has it few enough pieces, each with few enough divisions? */
bool polly_is_tractable(isl_set *set, int pieces);
bool polly_fits_isl(polly_poly p);
/* Is `set` bounded by the parameter of the first monomial of `p`? */
bool polly_involves(struct model *m, isl_set *set, polly_poly p);
/* The deepest loop whose counter `p` involves, through atoms or at all. */
int polly_atom_depth(struct model *m, polly_poly p);
int polly_poly_depth(struct model *m, polly_poly p);
/* The fixed variables of the first monomial that is not affine, or NULL. */
polly_poly polly_first_cofactor(polly_poly p);
/* Takes out of `p` an affine function times a fixed factor, such that no
 * counter is in both that and the rest. An affine `p` goes whole. */
polly_poly polly_take_product(polly_poly *p, polly_poly *factor);
polly_poly polly_choose(struct model *m, isl_set *when, polly_poly a,
                        polly_poly b);
__isl_give isl_set *polly_non_negative(struct model *m, polly_poly p);
/* Where the counter at `depth` is from 0 to below `count`. */
__isl_give isl_set *polly_counting_to(struct model *m, int depth,
                                      polly_poly count);
struct polly_stretch polly_interval(struct model *m, isl_set *domain,
                                    polly_poly p);
/* The bounds of `p` in `domain` that are plain numbers. */
struct bounds polly_bounds(struct model *m, isl_set *domain, polly_poly p);

/* Packed.c. The sum 0 + 1 + ... + (c - 1) for the counter c at `depth`. */
polly_poly polly_triangle(struct model *m, int depth);
/* Takes a multiple of such a sum out of `p`, and gives its depth; or 0. */
int polly_take_triangle(struct model *m, polly_poly *p, int64_t *factor);
/* Is `p` linear but for one such multiple? */
bool polly_is_packed(struct model *m, polly_poly p);
polly_poly polly_without_squares(struct model *m, polly_poly p);
/* Half of what is taken to be even; NULL if its varying part may be odd. */
polly_poly polly_halve(struct model *m, polly_poly p);

#endif
