/* How long loops are. Where the compiler cannot know, planning assumes arrays
 * of a few million cells: more than the inner caches hold. */
#include "polly/Amount.h"
#include <math.h>

static const double TYPICAL_CELLS = 2e6, LONGEST = 1 << 18, SHORTEST = 16;
static const double REPETITIONS = 100, MOST_INSTANCES = 4e9;
static const double WINDOW_CELLS = 25, BLOCK_SIDE = 12;

/* The most values in any interval whose two ends move together, else 0. */
static double constant_extent(struct polly_arena *arena, isl_set *set,
                              int counter) {
  const struct polly_range *range = polly_range_from(arena, set, counter);
  isl_set_free(set);
  double longest = 0;
  for (int i = 0; i < range->intervals.count; i++) {
    const struct polly_interval *interval = &range->intervals.at[i];
    double extent = INFINITY;
    for (int l = 0; l < interval->lower.count; l++)
      for (int u = 0; u < interval->upper.count; u++) {
        const struct polly_formula *lower = &interval->lower.at[l];
        const struct polly_formula *upper = &interval->upper.at[u];
        if (polly_formulas_are_parallel(lower, upper))
          extent =
              fmin(extent, 1 + (double)(upper->constant - lower->constant) /
                                   (double)lower->divisor);
      }
    longest = fmax(longest, extent);
  }
  /* A longer bound comes from the counter's type, not from the program. */
  return longest < 1 << 30 ? longest : 0;
}

static void find_known(struct polly_arena *arena, struct polly_piece *piece) {
  int depth = piece->statement->depth;
  for (int c = 0; c < depth; c++) {
    isl_set *outer =
        polly_shadow(isl_set_copy(piece->domain), c + 1, depth - c - 1);
    double extent = constant_extent(arena, isl_set_copy(outer), c);
    if (!extent && c)
      extent =
          constant_extent(arena, polly_shadow(isl_set_copy(outer), 0, c), c);
    isl_set_free(outer);
    piece->extents[c] = extent;
    piece->known |= extent ? POLLY_BIT(c) : 0;
  }
}

/* Is `counter` bounded by just a size that `other` is bounded by too, among
 * others? So it is with k and h - k. */
static bool is_margin_of(const struct polly_piece *piece, int counter,
                         int other) {
  uint64_t own = piece->parameters[counter], theirs = piece->parameters[other];
  return own && own != theirs && !(own & ~theirs);
}

/* Of two counters in one subscript, one slides a window: the one that the
 * bounds point to, or else the one that does not move the output. */
static polly_counters window_among(const struct polly_piece *piece,
                                   polly_counters used) {
  polly_counters outputs = piece->work->write->varies;
  if (!(used & outputs))
    return 0;
  int first = __builtin_ctz(used), last = 31 - __builtin_clz(used);
  if (__builtin_popcount(used) == 2 &&
      !(piece->coupled[first] & POLLY_BIT(last))) {
    if (is_margin_of(piece, first, last))
      return POLLY_BIT(first);
    if (is_margin_of(piece, last, first))
      return POLLY_BIT(last);
  }
  /* Nor is a window as long as the output. */
  bool is_as_long = piece->parameters[first] == piece->parameters[last] &&
                    !(piece->coupled[first] & POLLY_BIT(last));
  return is_as_long ? 0 : used & ~outputs;
}

/* The counters that a table on the way to an operation moves with. */
static polly_counters table_counters(const struct polly_work *work, int index,
                                     int depth) {
  polly_counters counters =
      polly_work_read(work, index) ? work->varies[index] : 0;
  for (int i = 0; depth && i < work->ops[index].operand_count; i++)
    counters |= table_counters(work, work->ops[index].operands[i], depth - 1);
  return counters;
}

/* As k does in in[first[x] + k]. */
static polly_counters slides_from_a_table(const struct polly_work *work,
                                          int index) {
  enum { MOST_STEPS = 6 };
  polly_counters tables = 0;
  for (int i = 0; i < work->ops[index].operand_count; i++)
    tables |= table_counters(work, work->ops[index].operands[i], MOST_STEPS);
  return tables & work->write->varies
             ? work->varies[index] & ~tables & ~work->write->varies
             : 0;
}

static polly_counters windows(const struct polly_piece *piece) {
  polly_counters found = 0;
  for (int i = 0; i < piece->work->op_count; i++) {
    const struct polly_reference *read = polly_work_read(piece->work, i);
    if (read && piece->work->ops[i].opcode == POLLY_OP_LOOKUP)
      found |= slides_from_a_table(piece->work, i);
    for (int d = 0; read && d < read->rank; d++) {
      polly_counters used = 0;
      for (int c = 0; c < POLLY_MAX_DEPTH; c++)
        used |= read->subscripts[d].coefficients[c] ? POLLY_BIT(c) : 0;
      found |= window_among(piece, used);
    }
  }
  return found;
}

/* The counters of a small product that is one of many: inside a loop with a
 * size of its own, the sum and the outputs all have one size. */
static polly_counters sides_of_block(const struct polly_piece *piece) {
  int depth = piece->statement->depth;
  polly_counters sides = 0, outputs = piece->work->write->varies;
  uint64_t size = depth ? piece->parameters[depth - 1] : 0;
  int batch = depth - 1;
  for (; batch >= 0 && size && piece->parameters[batch] == size; batch--)
    sides |= POLLY_BIT(batch);
  return batch >= 0 && (outputs & POLLY_BIT(batch)) &&
                 !(piece->parameters[batch] & size) &&
                 __builtin_popcount(sides & outputs) >= 2 && (sides & ~outputs)
             ? sides & ~piece->known
             : 0;
}

static void guess(struct polly_piece *piece) {
  const struct polly_work *work = piece->work;
  polly_counters window = windows(piece) & ~piece->known, moving = 0;
  double typical = LONGEST;
  for (int i = 0; i <= work->op_count; i++) {
    const struct polly_reference *reference = polly_work_reference(work, i);
    if (!reference || reference->temporary)
      continue;
    moving |= reference->varies;
    double cells = TYPICAL_CELLS;
    for (int c = 0; c < POLLY_MAX_DEPTH; c++)
      if (reference->varies & piece->known & POLLY_BIT(c))
        cells /= piece->extents[c];
    int free = __builtin_popcount(reference->varies & ~piece->known & ~window);
    if (free)
      typical = fmin(typical, fmax(SHORTEST, round(pow(cells, 1.0 / free))));
  }
  int loops = __builtin_popcount(moving & ~piece->known & ~window);
  if (loops)
    typical =
        fmin(typical, fmax(SHORTEST, round(pow(MOST_INSTANCES, 1.0 / loops))));
  for (int c = 0; c < piece->statement->depth; c++)
    if (sides_of_block(piece) & POLLY_BIT(c))
      piece->extents[c] = BLOCK_SIDE;
    else if (window & POLLY_BIT(c))
      piece->extents[c] =
          round(pow(WINDOW_CELLS, 1.0 / __builtin_popcount(window)));
    else if (!(piece->known & POLLY_BIT(c)))
      piece->extents[c] = moving & POLLY_BIT(c) ? typical : 0;
}

static void find_couplings(struct polly_arena *arena,
                           struct polly_piece *piece) {
  const struct polly_condition *domain =
      polly_condition_from(arena, piece->domain);
  uint64_t shared[POLLY_MAX_DEPTH] = {0}, nearly_own[POLLY_MAX_DEPTH] = {0};
  for (int i = 0; domain && i < domain->clauses.count; i++)
    for (int f = 0; f < domain->clauses.at[i].formulas.count; f++) {
      polly_counters used = 0;
      for (int c = 0; c < piece->statement->depth; c++)
        if (polly_formula_involves(&domain->clauses.at[i].formulas.at[f], c))
          used |= POLLY_BIT(c);
      uint64_t parameters = 0;
      for (int p = 0; p < 64; p++)
        if (polly_formula_involves(&domain->clauses.at[i].formulas.at[f],
                                   -1 - p))
          parameters |= (uint64_t)1 << p;
      for (int c = 0; c < piece->statement->depth; c++) {
        piece->coupled[c] |= used & POLLY_BIT(c) ? used & ~POLLY_BIT(c) : 0;
        piece->parameters[c] |= used == POLLY_BIT(c) ? parameters : 0;
        nearly_own[c] |=
            (used & ~piece->known) == POLLY_BIT(c) ? parameters : 0;
        shared[c] |= used & POLLY_BIT(c) ? parameters : 0;
      }
    }
  for (int c = 0; c < piece->statement->depth; c++)
    if (!piece->parameters[c])
      piece->parameters[c] = nearly_own[c];
  /* A counter with no bounds of its own goes as far as those that bound it. */
  for (int round = 0; round < piece->statement->depth; round++)
    for (int c = 0; c < piece->statement->depth; c++)
      for (int other = 0; other < piece->statement->depth; other++)
        if (!piece->parameters[c] && piece->parameters[other] &&
            (piece->coupled[c] & POLLY_BIT(other)))
          piece->parameters[c] = piece->parameters[other] | shared[c];
}

static int motion(const struct polly_work *work) {
  int sum = 0;
  for (int i = 0; i < work->op_count; i++)
    if (polly_work_read(work, i))
      sum += __builtin_popcount(polly_work_read(work, i)->varies);
  return sum;
}

/* Beyond a clamp, the same load stands still. Where it wraps around, a counter
 * has only a few values. */
static bool is_border_of(const struct polly_piece *piece,
                         const struct polly_piece *other) {
  const struct polly_statement *a = piece->statement, *b = other->statement;
  return a->depth == b->depth && polly_shared_depth(a, b) == a->depth &&
         a->write.array == b->write.array &&
         a->write.origin == b->write.origin &&
         (motion(piece->work) < motion(other->work) ||
          (piece->known & ~other->known)) &&
         isl_set_is_disjoint(a->domain, b->domain) == isl_bool_true;
}

/* The statements of a loop must agree on its length, and so must loops with the
 * same sizes in their bounds. */
static double agreed_extent(const struct polly_scop *scop,
                            const struct polly_piece *pieces, int piece,
                            int counter) {
  double extent = INFINITY;
  uint64_t sizes = pieces[piece].parameters[counter];
  for (int p = 0; p < scop->statements.count; p++) {
    const struct polly_piece *other = &pieces[p];
    int shared = polly_shared_depth(other->statement, pieces[piece].statement);
    for (int c = 0; c < other->statement->depth && !other->is_border; c++)
      if (other->extents[c] && !(other->known & POLLY_BIT(c)) &&
          ((c == counter && c < shared) ||
           (sizes && other->parameters[c] == sizes && !other->coupled[c])))
        extent = fmin(extent, other->extents[c]);
  }
  return isinf(extent) ? REPETITIONS : extent;
}

void polly_pieces_estimate(const struct polly_scop *scop,
                           struct polly_piece *pieces) {
  for (int p = 0; p < scop->statements.count; p++) {
    find_known(scop->arena, &pieces[p]);
    find_couplings(scop->arena, &pieces[p]);
    guess(&pieces[p]);
  }
  for (int p = 0; p < scop->statements.count; p++)
    for (int other = 0; other < scop->statements.count; other++)
      pieces[p].is_border =
          pieces[p].is_border || is_border_of(&pieces[p], &pieces[other]);
  for (int p = 0; p < scop->statements.count; p++)
    for (int c = 0; c < pieces[p].statement->depth; c++)
      if (!(pieces[p].known & POLLY_BIT(c)))
        pieces[p].extents[c] = agreed_extent(scop, pieces, p, c);
}
