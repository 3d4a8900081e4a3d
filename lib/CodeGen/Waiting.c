/* The words through which threads talk, and how one waits for another. */
#include "Team.h"

/* A waiting thread spins, and then sleeps: the other may have no core. Each
 * sleep halves the spins and each wait without one doubles them. Now and then
 * they are all tried again, since sleepers also make each other late. */
enum { MOST_SPINS = 8192, HALVINGS = 8, SLEEPS_TO_RETRY = 128 };
enum { SYS_FUTEX = 202, FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

LLVMValueRef polly_line_word(const struct polly_emitter *e, LLVMValueRef lines,
                             LLVMValueRef line, int word) {
  LLVMValueRef offset =
      polly_plus(e, polly_times(e, line, POLLY_LINE_BYTES), 8L * word);
  return LLVMBuildPointerCast(
      e->builder, LLVMBuildGEP2(e->builder, e->i8, lines, &offset, 1, ""),
      LLVMPointerType(e->i64, 0), "");
}

LLVMValueRef polly_team_word(const struct polly_emitter *e,
                             enum polly_line line) {
  return polly_line_word(e, e->team->lines, polly_i64(e, line), 0);
}

LLVMValueRef polly_word_acquire(const struct polly_emitter *e,
                                LLVMValueRef word) {
  LLVMValueRef value = LLVMBuildLoad2(e->builder, e->i64, word, "");
  LLVMSetAlignment(value, 8);
  LLVMSetOrdering(value, LLVMAtomicOrderingSequentiallyConsistent);
  return value;
}

void polly_word_release(const struct polly_emitter *e, LLVMValueRef word,
                        LLVMValueRef value) {
  LLVMValueRef store = LLVMBuildStore(e->builder, value, word);
  LLVMSetAlignment(store, 8);
  LLVMSetOrdering(store, LLVMAtomicOrderingSequentiallyConsistent);
}

LLVMValueRef polly_word_add(const struct polly_emitter *e, LLVMValueRef word,
                            LLVMValueRef value) {
  return LLVMBuildAtomicRMW(e->builder, LLVMAtomicRMWBinOpAdd, word, value,
                            LLVMAtomicOrderingSequentiallyConsistent, false);
}

static void futex(const struct polly_emitter *e, LLVMValueRef bell,
                  int operation, LLVMValueRef value) {
  LLVMValueRef number = polly_i64(e, SYS_FUTEX),
               saved = polly_errno(e->builder);
  LLVMTypeRef type = LLVMFunctionType(e->i64, (LLVMTypeRef[]){e->i64}, 1, true);
  LLVMBuildCall2(e->builder, type,
                 polly_library_function(e->module, "syscall", type),
                 (LLVMValueRef[]){number, bell, polly_i64(e, operation), value,
                                  polly_i64(e, 0)},
                 5, "");
  polly_set_errno(e->builder, saved);
}

void polly_line_ring(const struct polly_emitter *e, LLVMValueRef line) {
  LLVMValueRef bell = polly_line_word(e, e->team->lines, line, POLLY_WORD_BELL);
  struct polly_detour wakes = polly_detour_begin(
      e, LLVMBuildTrunc(e->builder, polly_word_acquire(e, bell),
                        LLVMInt1TypeInContext(e->context), ""));
  polly_word_add(e, bell, polly_i64(e, 1));
  futex(e, bell, FUTEX_WAKE_PRIVATE, polly_i64(e, INT_MAX));
  polly_detour_end(e, wakes, NULL, NULL);
}

/* Takes two rounds, so that the condition is tested between asking for the bell
 * and sleeping. `asked` is what the bell then held, or 0. Returns the next. */
static LLVMValueRef doze(const struct polly_emitter *e, LLVMValueRef line,
                         LLVMValueRef asked) {
  LLVMValueRef bell = polly_line_word(e, e->team->lines, line, POLLY_WORD_BELL);
  LLVMValueRef one = polly_i64(e, 1);
  struct polly_detour sleeps =
      polly_detour_begin(e, LLVMBuildIsNotNull(e->builder, asked, ""));
  futex(e, bell, FUTEX_WAIT_PRIVATE, asked);
  polly_detour_end(e, sleeps, NULL, NULL);
  struct polly_detour asks =
      polly_detour_begin(e, LLVMBuildIsNull(e->builder, asked, ""));
  LLVMValueRef before =
      LLVMBuildAtomicRMW(e->builder, LLVMAtomicRMWBinOpOr, bell, one,
                         LLVMAtomicOrderingSequentiallyConsistent, false);
  return polly_detour_end(e, asks, LLVMBuildOr(e->builder, before, one, ""),
                          NULL);
}

void polly_wait_prepare(const struct polly_emitter *e,
                        LLVMValueRef is_crowded) {
  e->team->spins =
      polly_select(e, is_crowded, polly_i64(e, 0), polly_i64(e, MOST_SPINS));
  e->team->sleeps = polly_slot_new(e, polly_i64(e, 0));
}

struct polly_wait polly_wait_begin(const struct polly_emitter *e) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
  LLVMValueRef zero = polly_i64(e, 0), spins = polly_count_begin(e, zero);
  struct polly_wait wait = {spins, LLVMBuildPhi(e->builder, e->i64, "")};
  LLVMAddIncoming(wait.asked, &zero, &before, 1);
  return wait;
}

void polly_wait_until(const struct polly_emitter *e, struct polly_wait wait,
                      LLVMValueRef line, LLVMValueRef is_over) {
  LLVMValueRef sleeps = polly_slot_get(e, e->team->sleeps);
  LLVMValueRef halvings =
      polly_intrinsic(e, "llvm.smin", sleeps, polly_i64(e, HALVINGS));
  LLVMValueRef is_late =
      polly_compare(e, wait.spins, LLVMIntSGT,
                    LLVMBuildLShr(e->builder, e->team->spins, halvings, ""));
  LLVMBasicBlockRef again = polly_new_block(e, "polly.wait");
  LLVMBasicBlockRef done = polly_new_block(e, "polly.go_on");
  LLVMBuildCondBr(e->builder, is_over, done, again);

  LLVMPositionBuilderAtEnd(e->builder, again);
  polly_assembly(e, "pause", NULL);
  struct polly_detour dozes = polly_detour_begin(e, is_late);
  LLVMValueRef asked =
      polly_detour_end(e, dozes, doze(e, line, wait.asked), NULL);
  LLVMValueRef next = polly_plus(e, wait.spins, 1);
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(e->builder);
  LLVMAddIncoming(wait.spins, &next, &latch, 1);
  LLVMAddIncoming(wait.asked, &asked, &latch, 1);
  LLVMBuildBr(e->builder, LLVMGetInstructionParent(wait.spins));

  LLVMPositionBuilderAtEnd(e->builder, done);
  LLVMValueRef more = LLVMBuildURem(e->builder, polly_plus(e, sleeps, 1),
                                    polly_i64(e, SLEEPS_TO_RETRY), "");
  LLVMValueRef fewer = polly_select(
      e, LLVMBuildIsNull(e->builder, wait.spins, ""), sleeps,
      polly_intrinsic(e, "llvm.usub.sat", halvings, polly_i64(e, 1)));
  polly_slot_set(e, e->team->sleeps, polly_select(e, is_late, more, fewer));
}

/* The runtime's barrier would also wait for threads that were given no work. */
void polly_team_meet(const struct polly_emitter *e, enum polly_line line,
                     LLVMValueRef arrivals) {
  LLVMValueRef word = polly_team_word(e, line);
  LLVMValueRef own = polly_plus(e, polly_word_add(e, word, polly_i64(e, 1)), 1);
  struct polly_detour is_last =
      polly_detour_begin(e, polly_compare(e, own, LLVMIntEQ, arrivals));
  polly_line_ring(e, polly_i64(e, line));
  polly_detour_otherwise(e, &is_last);
  struct polly_wait wait = polly_wait_begin(e);
  polly_wait_until(
      e, wait, polly_i64(e, line),
      polly_compare(e, polly_word_acquire(e, word), LLVMIntSGE, arrivals));
  polly_detour_end(e, is_last, NULL, NULL);
}
