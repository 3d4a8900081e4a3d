/* Deals tiles out to threads, and makes threads wait for each other. */
#include "Team.h"

/* A thread that has waited this many pauses gives its core away. */
enum { SPINS = 64 };
/* Parts for each thread, where they differ in work or are taken on demand. */
enum { UNEVEN_PARTS = 4, DYNAMIC_PARTS = 8 };
/* Equal shares may waste one part in this many. */
enum { WASTE = 8 };
/* A stage publishes its number, and how far it is from this end. */
static const long STAGE_END = 1L << 62;
enum { STAGE_WORD, DISTANCE_WORD };

static LLVMValueRef plus(const struct polly_emitter *e, LLVMValueRef value,
                         long constant) {
  return LLVMBuildAdd(e->builder, value, polly_i64(e, constant), "");
}

static LLVMValueRef times(const struct polly_emitter *e, LLVMValueRef value,
                          long constant) {
  return LLVMBuildMul(e->builder, value, polly_i64(e, constant), "");
}

static LLVMValueRef over(const struct polly_emitter *e, LLVMValueRef value,
                         LLVMValueRef divisor) {
  return plus(e, LLVMBuildUDiv(e->builder, plus(e, value, -1), divisor, ""), 1);
}

static LLVMValueRef compare(const struct polly_emitter *e, LLVMValueRef left,
                            LLVMIntPredicate test, LLVMValueRef right) {
  return LLVMBuildICmp(e->builder, test, left, right, "");
}

static LLVMValueRef has_company(const struct polly_emitter *e) {
  return compare(e, e->team->size, LLVMIntSGT, polly_i64(e, 1));
}

static LLVMValueRef get(const struct polly_emitter *e, LLVMValueRef slot) {
  return LLVMBuildLoad2(e->builder, e->i64, slot, "");
}

static LLVMValueRef set(const struct polly_emitter *e, LLVMValueRef slot,
                        LLVMValueRef value) {
  LLVMBuildStore(e->builder, value, slot);
  return value;
}

static LLVMValueRef new_slot(const struct polly_emitter *e,
                             LLVMValueRef value) {
  LLVMValueRef slot = polly_stack_slot(e, e->i64);
  set(e, slot, value);
  return slot;
}

void polly_team_prepare(struct polly_emitter *e) {
  e->team->arrivals = new_slot(e, polly_i64(e, 0));
  e->team->ticket = new_slot(e, polly_i64(e, 0));
  e->team->own_ticket = new_slot(e, e->team->thread);
  e->team->stage = new_slot(e, polly_i64(e, 0));
}

LLVMValueRef polly_line_word(const struct polly_emitter *e, LLVMValueRef lines,
                             LLVMValueRef line, int word) {
  LLVMValueRef offset = plus(e, times(e, line, POLLY_LINE_BYTES), 8L * word);
  return LLVMBuildPointerCast(
      e->builder, LLVMBuildGEP2(e->builder, e->i8, lines, &offset, 1, ""),
      LLVMPointerType(e->i64, 0), "");
}

static LLVMValueRef word_of(const struct polly_emitter *e,
                            enum polly_line line) {
  return polly_line_word(e, e->team->lines, polly_i64(e, line), 0);
}

static LLVMValueRef acquire(const struct polly_emitter *e, LLVMValueRef word) {
  LLVMValueRef value = get(e, word);
  LLVMSetAlignment(value, 8);
  LLVMSetOrdering(value, LLVMAtomicOrderingAcquire);
  return value;
}

static void release(const struct polly_emitter *e, LLVMValueRef word,
                    LLVMValueRef value) {
  LLVMValueRef store = LLVMBuildStore(e->builder, value, word);
  LLVMSetAlignment(store, 8);
  LLVMSetOrdering(store, LLVMAtomicOrderingRelease);
}

static LLVMValueRef count_up(const struct polly_emitter *e,
                             enum polly_line line) {
  return LLVMBuildAtomicRMW(e->builder, LLVMAtomicRMWBinOpAdd, word_of(e, line),
                            polly_i64(e, 1), LLVMAtomicOrderingAcquireRelease,
                            false);
}

/* Goes back to the block of `spins`, a counter, until `is_over`. The thread
 * that it waits for may have no core, so spinning alone could take for ever. */
static void wait_until(const struct polly_emitter *e, LLVMValueRef spins,
                       LLVMValueRef is_over) {
  LLVMBasicBlockRef again = polly_new_block(e, "polly.wait");
  LLVMBasicBlockRef done = polly_new_block(e, "polly.go_on");
  LLVMBuildCondBr(e->builder, is_over, done, again);
  LLVMPositionBuilderAtEnd(e->builder, again);
  polly_assembly(e, "pause", NULL);
  struct polly_detour is_late =
      polly_detour_begin(e, compare(e, spins, LLVMIntSGE, polly_i64(e, SPINS)));
  polly_call_library(e->builder, "sched_yield", e->i32, NULL, 0);
  polly_detour_end(e, is_late, NULL, NULL);
  LLVMValueRef next = plus(e, spins, 1);
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(e->builder);
  LLVMAddIncoming(spins, &next, &latch, 1);
  LLVMBuildBr(e->builder, LLVMGetInstructionParent(spins));
  LLVMPositionBuilderAtEnd(e->builder, done);
}

/* The runtime's barrier would also wait for threads that were given no work. */
static void barrier(const struct polly_emitter *e) {
  const struct polly_team *team = e->team;
  struct polly_detour detour = polly_detour_begin(e, has_company(e));
  LLVMValueRef all =
      set(e, team->arrivals,
          LLVMBuildAdd(e->builder, get(e, team->arrivals), team->size, ""));
  count_up(e, POLLY_LINE_ARRIVALS);
  LLVMValueRef spins = polly_count_begin(e, polly_i64(e, 0));
  wait_until(
      e, spins,
      compare(e, acquire(e, word_of(e, POLLY_LINE_ARRIVALS)), LLVMIntSGE, all));
  polly_detour_end(e, detour, NULL, NULL);
}

static LLVMValueRef progress_of(const struct polly_emitter *e,
                                LLVMValueRef thread, int word) {
  return polly_line_word(e, e->team->lines,
                         plus(e, thread, POLLY_LINE_PROGRESS), word);
}

/* Waits until the stage before is at most `distance` from its end. As it did
 * the same, so are all earlier ones. */
static void follow(const struct polly_emitter *e, LLVMValueRef distance) {
  const struct polly_team *team = e->team;
  LLVMValueRef before = plus(e, get(e, team->stage), -1);
  LLVMValueRef leader =
      plus(e,
           polly_select(e, LLVMBuildIsNull(e->builder, team->thread, ""),
                        team->size, team->thread),
           -1);
  LLVMValueRef spins = polly_count_begin(e, polly_i64(e, 0));
  LLVMValueRef stage = acquire(e, progress_of(e, leader, STAGE_WORD));
  LLVMValueRef left = acquire(e, progress_of(e, leader, DISTANCE_WORD));
  wait_until(e, spins,
             polly_select(e, compare(e, stage, LLVMIntEQ, before),
                          compare(e, left, LLVMIntSLE, distance),
                          compare(e, stage, LLVMIntSGT, before)));
}

static void report(const struct polly_emitter *e, int word,
                   LLVMValueRef value) {
  release(e, progress_of(e, e->team->thread, word), value);
}

static bool is_innermost(const struct polly_node *tile) {
  return tile->children.at[0]->sharing != tile->sharing;
}

static bool is_dynamic(const struct polly_emitter *e) {
  return e->plan->threads->is_dynamic;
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
      e, compare(e, parts, LLVMIntSGT, one),
      times(e, parts, is_first && is_dynamic(e) ? DYNAMIC_PARTS : each), one);
  LLVMValueRef share = over(e, units, parts);
  if (is_innermost(tile))
    return share;
  LLVMValueRef room =
      times(e, LLVMBuildMul(e->builder, share, parts, ""), tile->unit);
  LLVMValueRef is_even =
      LLVMBuildOr(e->builder, compare(e, parts, LLVMIntEQ, one),
                  compare(e, times(e, room, WASTE), LLVMIntSLE,
                          times(e, values, WASTE + 1)),
                  "");
  team->parts =
      polly_select(e, is_even, one,
                   polly_intrinsic(e, "llvm.smin", team->size,
                                   over(e, times(e, parts, WASTE), units)));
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

LLVMValueRef polly_sharing_begin(struct polly_emitter *e,
                                 const struct polly_node *tile,
                                 LLVMValueRef first, LLVMValueRef last,
                                 LLVMValueRef size) {
  if (tile->sharing <= POLLY_TOGETHER)
    return size;
  if (!e->team->phase) {
    e->team->phase = tile;
    if (!is_dynamic(e))
      set(e, e->team->ticket, polly_i64(e, 0));
  }
  if (tile->sharing != POLLY_DEALT && tile->sharing != POLLY_STAGES)
    return size;
  LLVMValueRef unit = polly_i64(e, tile->unit);
  LLVMValueRef values = plus(e, LLVMBuildSub(e->builder, last, first, ""), 1);
  LLVMValueRef units = over(e, values, unit);
  units = tile->sharing == POLLY_STAGES
              ? units_in_stage(e, tile, units, over(e, size, unit))
              : units_to_deal(e, tile, values, units);
  return polly_intrinsic(e, "llvm.smin", times(e, units, tile->unit), size);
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
  LLVMValueRef ticket = get(e, team->ticket);
  set(e, team->ticket, plus(e, ticket, 1));
  if (is_dynamic(e))
    return compare(e, ticket, LLVMIntEQ, get(e, team->own_ticket));
  LLVMValueRef round = times(e, team->size, 2);
  LLVMValueRef place = LLVMBuildURem(e->builder, ticket, round, "");
  LLVMValueRef back = LLVMBuildSub(e->builder, plus(e, round, -1), place, "");
  return compare(e, polly_intrinsic(e, "llvm.smin", place, back), LLVMIntEQ,
                 team->thread);
}

/* Stages count from 1, so that lines of zeros say that stage 0 is over. */
static struct polly_detour begin_stage(const struct polly_emitter *e) {
  const struct polly_team *team = e->team;
  LLVMValueRef before = get(e, team->stage);
  LLVMValueRef stage = set(e, team->stage, plus(e, before, 1));
  struct polly_detour turn = polly_detour_begin(
      e, compare(e, LLVMBuildURem(e->builder, before, team->size, ""),
                 LLVMIntEQ, team->thread));
  report(e, DISTANCE_WORD, polly_i64(e, LONG_MAX));
  report(e, STAGE_WORD, stage);
  return turn;
}

static LLVMValueRef distance_from(const struct polly_emitter *e,
                                  LLVMValueRef end) {
  return LLVMBuildSub(e->builder, polly_i64(e, STAGE_END), end, "");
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
    report(e, DISTANCE_WORD, distance_from(e, end));
  if (tile->sharing == POLLY_STAGES && is_innermost(tile)) {
    follow(e, polly_i64(e, 0));
    report(e, DISTANCE_WORD, polly_i64(e, 0));
  }
  if (tile->sharing == POLLY_DEALT && is_innermost(tile) && is_dynamic(e))
    set(e, e->team->own_ticket,
        LLVMBuildAdd(e->builder, count_up(e, POLLY_LINE_TICKETS), e->team->size,
                     ""));
  polly_detour_end(e, turn, NULL, NULL);
}
