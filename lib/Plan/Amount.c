#include "polly/Amount.h"
#include <math.h>

static struct polly_amount *
create(struct polly_arena *arena, enum polly_amount_kind kind, double typical) {
  struct polly_amount *amount = POLLY_NEW(arena, struct polly_amount, 1);
  amount->kind = kind;
  amount->typical = typical;
  return amount;
}

struct polly_amount *polly_constant(struct polly_arena *arena, long value) {
  return create(arena, POLLY_AMOUNT_CONSTANT, (double)value);
}

struct polly_amount *polly_measure(struct polly_arena *arena,
                                   enum polly_amount_kind kind,
                                   const struct polly_piece *piece,
                                   int counter) {
  struct polly_amount *amount =
      create(arena, kind, fmax(1, piece->extents[counter]));
  amount->piece = piece;
  amount->counter = counter;
  return amount;
}

struct polly_amount *polly_extent(struct polly_arena *arena,
                                  const struct polly_piece *piece,
                                  int counter) {
  return piece->known & POLLY_BIT(counter)
             ? polly_constant(arena, (long)fmax(1, piece->extents[counter]))
             : polly_measure(arena, POLLY_AMOUNT_EXTENT, piece, counter);
}

static double evaluate(enum polly_amount_kind kind, double left, double right) {
  switch (kind) {
  case POLLY_AMOUNT_PRODUCT:
    return fmin(left * right, (double)POLLY_AMOUNT_LIMIT);
  case POLLY_AMOUNT_QUOTIENT:
    return ceil(left / right);
  case POLLY_AMOUNT_MINIMUM:
    return fmin(left, right);
  default:
    return fmax(left, right);
  }
}

static bool is_one(const struct polly_amount *amount) {
  return amount->kind == POLLY_AMOUNT_CONSTANT && amount->typical == 1;
}

struct polly_amount *polly_combine(struct polly_arena *arena,
                                   enum polly_amount_kind kind,
                                   struct polly_amount *left,
                                   struct polly_amount *right) {
  if (kind == POLLY_AMOUNT_PRODUCT && is_one(left))
    return right;
  if ((kind == POLLY_AMOUNT_PRODUCT || kind == POLLY_AMOUNT_QUOTIENT) &&
      is_one(right))
    return left;
  double typical = evaluate(kind, left->typical, right->typical);
  if (left->kind == POLLY_AMOUNT_CONSTANT &&
      right->kind == POLLY_AMOUNT_CONSTANT)
    return polly_constant(arena, (long)typical);
  struct polly_amount *amount = create(arena, kind, typical);
  amount->left = left;
  amount->right = right;
  return amount;
}

struct polly_amount *polly_round_up(struct polly_arena *arena,
                                    struct polly_amount *amount,
                                    long multiple) {
  struct polly_amount *unit = polly_constant(arena, multiple);
  return polly_combine(
      arena, POLLY_AMOUNT_PRODUCT,
      polly_combine(arena, POLLY_AMOUNT_QUOTIENT, amount, unit), unit);
}

__isl_give isl_set *polly_shadow(__isl_take isl_set *set, int first,
                                 int count) {
  set = isl_set_remove_divs(set);
  if (count <= 0)
    return set;
  set = isl_set_remove_dims(set, isl_dim_set, first, count);
  return isl_set_insert_dims(set, isl_dim_set, first, count);
}

static const struct polly_range *range_of(const struct polly_scop *scop,
                                          const struct polly_piece *piece,
                                          int counter) {
  int own = scop->parameters.count;
  isl_set *values = polly_shadow(isl_set_copy(piece->domain), 0, counter);
  values =
      polly_shadow(values, counter + 1, piece->statement->depth - counter - 1);
  /* Later parameters are the origins of tiles. */
  values = isl_set_remove_dims(values, isl_dim_param, own,
                               isl_set_dim(values, isl_dim_param) - own);
  values = polly_gist(values, isl_set_copy(scop->context));
  values = isl_set_remove_divs(isl_set_coalesce(values));
  const struct polly_range *range =
      polly_range_from(scop->arena, values, counter);
  isl_set_free(values);
  return range;
}

void polly_amount_resolve(const struct polly_scop *scop,
                          struct polly_amount *amount) {
  if (amount->piece && !amount->range)
    amount->range = range_of(scop, amount->piece, amount->counter);
  if (amount->left) {
    polly_amount_resolve(scop, amount->left);
    polly_amount_resolve(scop, amount->right);
  }
}
