/* Deals tiles out to threads, and says where they wait for each other. */
#include "Team.h"

/* Parts for each thread, where they differ in work or are taken on demand. */
enum { UNEVEN_PARTS = 4, DYNAMIC_PARTS = 8 };
/* Equal shares may waste one part in this many. */
enum { WASTE = 8 };
/* A stage publishes its number, and how far it is from this end. */
static const long STAGE_END = 1L << 62;

static LLVMValueRef over(const struct polly_emitter *e, LLVMValueRef value,
                         LLVMValueRef divisor) {
  return polly_plus(
      e, LLVMBuildUDiv(e->builder, polly_plus(e, value, -1), divisor, ""), 1);
}

static LLVMValueRef has_company(const struct polly_emitter *e) {
  return polly_compare(e, e->team->size, LLVMIntSGT, polly_i64(e, 1));
}

void polly_team_prepare(struct polly_emitter *e) {
  e->team->arrivals = polly_slot_new(e, polly_i64(e, 0));
  e->team->ticket = polly_slot_new(e, polly_i64(e, 0));
  e->team->own_ticket = polly_slot_new(e, e->team->thread);
  e->team->stage = polly_slot_new(e, polly_i64(e, 0));
  /* Only a forced team can outnumber the cores. */
  LLVMValueRef cores =
      e->plan->threads->force ? polly_openmp_cores(e) : e->team->size;
  polly_wait_prepare(e, polly_compare(e, e->team->size, LLVMIntSGT, cores));
}

static void barrier(const struct polly_emitter *e) {
  const struct polly_team *team = e->team;
  polly_team_meet(
      e, POLLY_LINE_ARRIVALS,
      polly_slot_set(e, team->arrivals,
                     LLVMBuildAdd(e->builder, polly_slot_get(e, team->arrivals),
                                  team->size, "")));
}

static LLVMValueRef progress_of(const struct polly_emitter *e,
                                LLVMValueRef thread, int word) {
  return polly_line_word(e, e->team->lines,
                         polly_plus(e, thread, POLLY_LINE_PROGRESS), word);
}

/* Waits until the stage before is at most `distance` from its end. As it did
 * the same, so are all earlier ones. */
static void follow(const struct polly_emitter *e, LLVMValueRef distance) {
  const struct polly_team *team = e->team;
  LLVMValueRef before = polly_plus(e, polly_slot_get(e, team->stage), -1);
  LLVMValueRef leader =
      polly_plus(e,
                 polly_select(e, LLVMBuildIsNull(e->builder, team->thread, ""),
                              team->size, team->thread),
                 -1);
  struct polly_wait wait = polly_wait_begin(e);
  LLVMValueRef stage =
      polly_word_acquire(e, progress_of(e, leader, POLLY_WORD_STAGE));
  LLVMValueRef left =
      polly_word_acquire(e, progress_of(e, leader, POLLY_WORD_DISTANCE));
  polly_wait_until(e, wait, polly_plus(e, leader, POLLY_LINE_PROGRESS),
                   polly_select(e, polly_compare(e, stage, LLVMIntEQ, before),
                                polly_compare(e, left, LLVMIntSLE, distance),
                                polly_compare(e, stage, LLVMIntSGT, before)));
}

static void report(const struct polly_emitter *e, int word,
                   LLVMValueRef value) {
  polly_word_release(e, progress_of(e, e->team->thread, word), value);
}

static void ring(const struct polly_emitter *e) {
  polly_line_ring(e, polly_plus(e, e->team->thread, POLLY_LINE_PROGRESS));
}

static void advance_to(const struct polly_emitter *e, LLVMValueRef distance) {
  report(e, POLLY_WORD_DISTANCE, distance);
  ring(e);
}

static bool is_innermost(const struct polly_node *tile) {
  return tile->children.at[0]->sharing != tile->sharing;
}

static bool is_dynamic(const struct polly_emitter *e) {
  return e->plan->threads->is_dynamic;
}

/* The factor of `parts` that a tile leaves to the next, so that its own shares
 * stay large: all but a power of two, if the next has enough to cut. */
static LLVMValueRef parts_passed_on(struct polly_emitter *e,
                                    const struct polly_node *tile,
                                    LLVMValueRef values, LLVMValueRef parts) {
  LLVMValueRef one = polly_i64(e, 1);
  if (!tile->least_share)
    return one;
  const struct polly_node *next = tile->children.at[0];
  LLVMValueRef most =
      LLVMBuildUDiv(e->builder, values, polly_i64(e, tile->least_share), "");
  LLVMValueRef zeros =
      polly_intrinsic(e, "llvm.ctlz", LLVMBuildOr(e->builder, most, one, ""),
                      LLVMConstNull(LLVMInt1TypeInContext(e->context)));
  LLVMValueRef own = polly_intrinsic(
      e, "llvm.umin",
      LLVMBuildLShr(e->builder, polly_i64(e, LONG_MIN), zeros, ""),
      LLVMBuildAnd(e->builder, parts, LLVMBuildNeg(e->builder, parts, ""), ""));
  LLVMValueRef rest = LLVMBuildUDiv(e->builder, parts, own, "");
  LLVMValueRef passes =
      LLVMBuildAnd(e->builder, polly_compare(e, most, LLVMIntSLT, parts),
                   polly_compare(e, polly_times(e, rest, 2L * next->unit),
                                 LLVMIntSLE, polly_emit_amount(e, next->size)),
                   "");
  return polly_select(e, passes, rest, one);
}

/* If `units` do not make equal shares, each becomes a part of its own and the
 * next tile cuts those further. */
static LLVMValueRef units_to_deal(struct polly_emitter *e,
                                  const struct polly_node *tile,
                                  LLVMValueRef values, LLVMValueRef units) {
  struct polly_team *team = e->team;
  bool is_first = tile == team->phase;
  LLVMValueRef one = polly_i64(e, 1),
               parts = is_first ? team->size : team->parts;
  long chunk = e->plan->threads->chunk;
  team->parts = one;
  if (is_first && chunk)
    return polly_select(e, has_company(e),
                        over(e, polly_i64(e, chunk), polly_i64(e, tile->unit)),
                        units);
  long each = tile->is_uneven ? UNEVEN_PARTS : 1;
  parts = polly_select(
      e, polly_compare(e, parts, LLVMIntSGT, one),
      polly_times(e, parts, is_first && is_dynamic(e) ? DYNAMIC_PARTS : each),
      one);
  if (is_innermost(tile))
    return over(e, units, parts);
  LLVMValueRef rest = parts_passed_on(e, tile, values, parts);
  LLVMValueRef own = LLVMBuildUDiv(e->builder, parts, rest, "");
  LLVMValueRef share = over(e, units, own);
  LLVMValueRef room =
      polly_times(e, LLVMBuildMul(e->builder, share, own, ""), tile->unit);
  LLVMValueRef is_even =
      LLVMBuildOr(e->builder, polly_compare(e, own, LLVMIntEQ, one),
                  polly_compare(e, polly_times(e, room, WASTE), LLVMIntSLE,
                                polly_times(e, values, WASTE + 1)),
                  "");
  team->parts = polly_select(
      e, is_even, rest,
      polly_intrinsic(e, "llvm.smin", team->size,
                      over(e, polly_times(e, parts, WASTE), units)));
  return polly_select(e, is_even, share, one);
}

/* Stages of equal size, and as many for one thread as for another. */
static LLVMValueRef units_in_stage(const struct polly_emitter *e,
                                   const struct polly_node *tile,
                                   LLVMValueRef units, LLVMValueRef most) {
  LLVMValueRef each =
      tile == e->team->phase ? over(e, units, e->team->size) : units;
  return polly_select(e, has_company(e), over(e, each, over(e, each, most)),
                      most);
}

/* A stage trails the one before by up to two tiles, and the whole team should
 * fit in half of the way. */
static LLVMValueRef units_between_reports(const struct polly_emitter *e,
                                          LLVMValueRef units,
                                          LLVMValueRef most) {
  return polly_intrinsic(e, "llvm.smax",
                         over(e, units, polly_times(e, e->team->size, 4)),
                         over(e, most, polly_i64(e, POLLY_PROGRESS_SHRINK)));
}

LLVMValueRef polly_sharing_begin(struct polly_emitter *e,
                                 const struct polly_node *tile,
                                 LLVMValueRef first, LLVMValueRef last,
                                 LLVMValueRef size) {
  if (tile->sharing <= POLLY_TOGETHER)
    return size;
  if (!e->team->phase) {
    e->team->phase = tile;
    if (!is_dynamic(e))
      polly_slot_set(e, e->team->ticket, polly_i64(e, 0));
  }
  if (tile->sharing == POLLY_ALONE)
    return size;
  LLVMValueRef unit = polly_i64(e, tile->unit);
  LLVMValueRef values =
      polly_plus(e, LLVMBuildSub(e->builder, last, first, ""), 1);
  LLVMValueRef units = over(e, values, unit);
  LLVMValueRef most = over(e, size, unit);
  units = tile->sharing == POLLY_DEALT ? units_to_deal(e, tile, values, units)
          : tile->sharing == POLLY_STAGES
              ? units_in_stage(e, tile, units, most)
              : units_between_reports(e, units, most);
  return polly_intrinsic(e, "llvm.smin", polly_times(e, units, tile->unit),
                         size);
}

void polly_sharing_end(struct polly_emitter *e, const struct polly_node *tile) {
  if (tile->sharing <= POLLY_TOGETHER || tile != e->team->phase)
    return;
  e->team->phase = NULL;
  /* The team's end is a barrier too. */
  if (tile != e->plan->paths[e->plan->tree->leaf_count - 1].loops[0])
    barrier(e);
}

/* Dealing there and back again evens out work that grows from tile to tile. */
static LLVMValueRef is_own_tile(const struct polly_emitter *e) {
  const struct polly_team *team = e->team;
  LLVMValueRef ticket = polly_slot_get(e, team->ticket);
  polly_slot_set(e, team->ticket, polly_plus(e, ticket, 1));
  if (is_dynamic(e))
    return polly_compare(e, ticket, LLVMIntEQ,
                         polly_slot_get(e, team->own_ticket));
  LLVMValueRef round = polly_times(e, team->size, 2);
  LLVMValueRef place = LLVMBuildURem(e->builder, ticket, round, "");
  LLVMValueRef back =
      LLVMBuildSub(e->builder, polly_plus(e, round, -1), place, "");
  return polly_compare(e, polly_intrinsic(e, "llvm.smin", place, back),
                       LLVMIntEQ, team->thread);
}

/* Stages count from 1, so that lines of zeros say that stage 0 is over. */
static struct polly_detour begin_stage(const struct polly_emitter *e) {
  const struct polly_team *team = e->team;
  LLVMValueRef before = polly_slot_get(e, team->stage);
  LLVMValueRef stage = polly_slot_set(e, team->stage, polly_plus(e, before, 1));
  struct polly_detour turn = polly_detour_begin(
      e, polly_compare(e, LLVMBuildURem(e->builder, before, team->size, ""),
                       LLVMIntEQ, team->thread));
  report(e, POLLY_WORD_DISTANCE, polly_i64(e, LONG_MAX));
  report(e, POLLY_WORD_STAGE, stage);
  /* A follower may have seen the new distance beside the old number. */
  ring(e);
  return turn;
}

static LLVMValueRef distance_from(const struct polly_emitter *e,
                                  LLVMValueRef end) {
  return LLVMBuildSub(e->builder, polly_i64(e, STAGE_END), end, "");
}

/* A guided tile takes half of a thread's share of what is left. */
LLVMValueRef polly_turn_step(const struct polly_emitter *e,
                             const struct polly_node *tile, LLVMValueRef first,
                             LLVMValueRef last, LLVMValueRef step) {
  if (tile->sharing != POLLY_DEALT || tile != e->team->phase ||
      !e->plan->threads->is_guided)
    return step;
  LLVMValueRef units = LLVMBuildUDiv(
      e->builder, polly_plus(e, LLVMBuildSub(e->builder, last, first, ""), 1),
      polly_times(e, e->team->size, 2L * tile->unit), "");
  return polly_intrinsic(e, "llvm.smax", step,
                         polly_times(e, units, tile->unit));
}

struct polly_detour polly_turn_begin(struct polly_emitter *e,
                                     const struct polly_node *tile,
                                     LLVMValueRef end) {
  if (tile->sharing == POLLY_ALONE)
    return polly_detour_begin(e,
                              LLVMBuildIsNull(e->builder, e->team->thread, ""));
  if (tile->sharing == POLLY_DEALT && is_innermost(tile))
    return polly_detour_begin(e, is_own_tile(e));
  if (tile->sharing == POLLY_STAGES && is_innermost(tile))
    return begin_stage(e);
  if (tile->sharing == POLLY_PROGRESS)
    follow(e, distance_from(e, end));
  return (struct polly_detour){0};
}

void polly_turn_end(struct polly_emitter *e, const struct polly_node *tile,
                    LLVMValueRef end, struct polly_detour turn) {
  if (tile->sharing == POLLY_PROGRESS)
    advance_to(e, distance_from(e, end));
  if (tile->sharing == POLLY_STAGES && is_innermost(tile)) {
    follow(e, polly_i64(e, 0));
    advance_to(e, polly_i64(e, 0));
  }
  if (tile->sharing == POLLY_DEALT && is_innermost(tile) && is_dynamic(e))
    polly_slot_set(
        e, e->team->own_ticket,
        LLVMBuildAdd(e->builder,
                     polly_word_add(e, polly_team_word(e, POLLY_LINE_TICKETS),
                                    polly_i64(e, 1)),
                     e->team->size, ""));
  polly_detour_end(e, turn, NULL, NULL);
}
