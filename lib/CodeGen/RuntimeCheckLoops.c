/* Variables and loops for the parts of the check that go through memory. */
#include "Emitter.h"
#include "RuntimeCheck.h"
#include "polly/Analyses.h"

struct polly_emitter *polly_check_emitter(struct checker *c) {
  if (!c->emitter) {
    struct polly_site *site = POLLY_NEW(c->arena, struct polly_site, 1);
    *site = (struct polly_site){.builder = c->builder, .scop = c->region->scop};
    c->emitter = POLLY_NEW(c->arena, struct polly_emitter, 1);
    *c->emitter = polly_emitter_at(site);
    c->emitter->target = c->target;
  }
  return c->emitter;
}

LLVMValueRef polly_check_variable(struct checker *c, LLVMValueRef initial) {
  LLVMValueRef slot =
      polly_stack_slot(polly_check_emitter(c), LLVMTypeOf(initial));
  LLVMBuildStore(c->builder, initial, slot);
  return slot;
}

LLVMValueRef polly_check_get(struct checker *c, LLVMValueRef variable) {
  return LLVMBuildLoad2(c->builder, LLVMGetAllocatedType(variable), variable,
                        "");
}

LLVMValueRef polly_check_plus(struct checker *c, LLVMValueRef value,
                              int64_t amount) {
  return LLVMBuildAdd(c->builder, value, polly_check_constant(c, amount).value,
                      "");
}

LLVMValueRef polly_check_below(struct checker *c, LLVMValueRef a,
                               LLVMValueRef b, bool or_equal) {
  return LLVMBuildICmp(c->builder, or_equal ? LLVMIntSLE : LLVMIntSLT, a, b,
                       "");
}

struct scan polly_scan_from(struct checker *c, LLVMValueRef first) {
  struct scan scan = {.variable = polly_check_variable(c, first),
                      .header = polly_check_block(c, "polly.check.scan"),
                      .after = polly_check_block(c, "polly.check")};
  LLVMBuildBr(c->builder, scan.header);
  LLVMPositionBuilderAtEnd(c->builder, scan.header);
  scan.index = polly_check_get(c, scan.variable);
  return scan;
}

void polly_scan_while(struct checker *c, const struct scan *scan,
                      LLVMValueRef test) {
  LLVMBasicBlockRef body = polly_check_block(c, "polly.check.step");
  LLVMBuildCondBr(c->builder, test, body, scan->after);
  LLVMPositionBuilderAtEnd(c->builder, body);
}

struct scan polly_scan_range(struct checker *c, LLVMValueRef first,
                             LLVMValueRef end) {
  struct scan scan = polly_scan_from(c, first);
  polly_scan_while(c, &scan, polly_check_below(c, scan.index, end, false));
  return scan;
}

void polly_scan_end(struct checker *c, const struct scan *scan,
                    LLVMValueRef next) {
  LLVMBuildStore(c->builder, next ? next : polly_check_plus(c, scan->index, 1),
                 scan->variable);
  LLVMBuildBr(c->builder, scan->header);
  polly_ir_add_loop_option(LLVMGetInsertBlock(c->builder),
                           "llvm.loop.disable_nonforced");
  LLVMPositionBuilderAtEnd(c->builder, scan->after);
}
