/* Numbers that are worked out once at run time: tile sizes, the shapes of
 * scratch arrays, amounts of work. */
#ifndef POLLY_AMOUNT_H
#define POLLY_AMOUNT_H
#include "polly/Formula.h"
#include "polly/Piece.h"

/* Products stop growing here. */
#define POLLY_AMOUNT_LIMIT (1L << 60)

struct polly_amount {
  enum polly_amount_kind {
    POLLY_AMOUNT_CONSTANT,
    POLLY_AMOUNT_EXTENT, /* at least 1, and as many as `range` has values */
    POLLY_AMOUNT_LOWEST, /* the first of those; the only kind below zero */
    POLLY_AMOUNT_PRODUCT,
    POLLY_AMOUNT_QUOTIENT, /* rounded up */
    POLLY_AMOUNT_MINIMUM,
    POLLY_AMOUNT_MAXIMUM,
  } kind;
  double typical; /* exact for a constant */
  struct polly_amount *left, *right;
  const struct polly_piece *piece;
  int counter;
  const struct polly_range *range; /* set by polly_amount_resolve */
};

struct polly_amount *polly_constant(struct polly_arena *arena, long value);
/* `kind` is EXTENT or LOWEST. */
struct polly_amount *polly_measure(struct polly_arena *arena,
                                   enum polly_amount_kind kind,
                                   const struct polly_piece *piece,
                                   int counter);
/* A constant if the piece knows it. */
struct polly_amount *polly_extent(struct polly_arena *arena,
                                  const struct polly_piece *piece, int counter);
struct polly_amount *polly_combine(struct polly_arena *arena,
                                   enum polly_amount_kind kind,
                                   struct polly_amount *left,
                                   struct polly_amount *right);
struct polly_amount *polly_round_up(struct polly_arena *arena,
                                    struct polly_amount *amount, long multiple);

/* Finds the ranges in `amount`. Most amounts belong to plans that lose, so
 * this work for isl is put off until lowering. */
void polly_amount_resolve(const struct polly_scop *scop,
                          struct polly_amount *amount);

/* Forgets dimensions `first` and on, `count` in all, but keeps the space. The
 * result may be larger than the exact shadow. */
__isl_give isl_set *polly_shadow(__isl_take isl_set *set, int first, int count);

#endif
