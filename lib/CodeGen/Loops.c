/* Emits the control flow of a plan. */
#include "../Driver/Attributes.h"
#include "Team.h"
#include <string.h>

static void emit(struct polly_emitter *e, const struct polly_ast *ast);

static LLVMValueRef last_of_run(const struct polly_emitter *e,
                                LLVMValueRef first, LLVMValueRef count,
                                LLVMValueRef last) {
  count = LLVMBuildSub(e->builder, count, polly_i64(e, 1), "");
  return polly_intrinsic(e, "llvm.smin",
                         LLVMBuildNSWAdd(e->builder, first, count, ""), last);
}

static int operations_in(const struct polly_ast *ast) {
  int count = 0;
  for (; ast; ast = ast->next) {
    for (int s = 0; s < ast->steps.count; s++)
      count += ast->shape.copies * ast->steps.at[s].work->op_count;
    count += operations_in(ast->body) + operations_in(ast->other);
  }
  return count;
}

/* Goes through a register tile that is not full, in smaller steps. */
static void emit_edge(struct polly_emitter *e, const struct polly_ast *loop,
                      LLVMValueRef first, LLVMValueRef last) {
  enum { MANY_OPERATIONS = 150 };
  LLVMValueRef counter = e->variables[loop->variable] =
      polly_count_begin(e, first);
  /* LLVM's strength reduction would take long over these few steps, so it gets
   * a counter that it cannot follow. */
  if (loop->body && operations_in(loop->other) >= MANY_OPERATIONS)
    e->variables[loop->variable] =
        LLVMBuildAnd(e->builder, counter, polly_hidden_ones(e, e->i64), "");
  emit(e, loop->other);
  polly_count_end(e, counter, polly_i64(e, loop->loop->edge_lanes), last, true);
}

/* Runs `body` if the condition holds and `other` if not. In a register loop,
 * `other` has to go through the values up to `last`. */
static void emit_choice(struct polly_emitter *e, const struct polly_ast *ast,
                        LLVMValueRef last) {
  LLVMValueRef test = polly_emit_mask(e, ast->condition, POLLY_ORIGIN);
  LLVMValueRef first = last ? e->variables[ast->variable] : NULL;
  struct polly_detour detour = polly_detour_begin(e, test);
  emit(e, ast->body);
  if (!ast->other) {
    polly_detour_end(e, detour, NULL, NULL);
    return;
  }
  polly_expect(detour.branch, true);
  polly_detour_otherwise(e, &detour);
  if (last)
    emit_edge(
        e, ast, first,
        last_of_run(e, first, polly_i64(e, polly_node_width(ast->loop)), last));
  else
    emit(e, ast->other);
  polly_detour_end(e, detour, NULL, NULL);
}

static LLVMValueRef aligned_down(const struct polly_emitter *e,
                                 LLVMValueRef value, LLVMValueRef origin,
                                 LLVMValueRef step) {
  value = polly_intrinsic(e, "llvm.smax", value, origin);
  LLVMValueRef excess = LLVMBuildURem(
      e->builder, LLVMBuildSub(e->builder, value, origin, ""), step, "");
  return LLVMBuildSub(e->builder, value, excess, "");
}

/* The first store that goes through memory along the lanes. */
static const struct polly_cell *streamed_store(const struct polly_ast *ast) {
  for (; ast; ast = ast->next)
    for (int s = 0; s < ast->steps.count; s++) {
      const struct polly_cell *cell = ast->steps.at[s].write;
      if (!cell->storage && !cell->guard &&
          polly_cell_step(cell, POLLY_LANE) == cell->reference->type.bytes)
        return cell;
    }
  return NULL;
}

/* An access that straddles two cache lines costs two. Short loops do not win
 * back the iteration that this adds. */
static LLVMValueRef aligned_in_memory(struct polly_emitter *e,
                                      const struct polly_ast *ast,
                                      LLVMValueRef first, LLVMValueRef last) {
  enum { LEAST_VECTORS = 12 };
  const struct polly_cell *cell = streamed_store(ast->body);
  if (!cell)
    return first;
  e->variables[ast->variable] = first;
  LLVMValueRef length = LLVMBuildSub(e->builder, last, first, "");
  struct polly_detour is_long = polly_detour_begin(
      e,
      LLVMBuildICmp(e->builder, LLVMIntSGE, length,
                    polly_i64(e, (long)LEAST_VECTORS * ast->loop->lanes), ""));
  LLVMValueRef address =
      LLVMBuildPtrToInt(e->builder, polly_first_address(e, cell), e->i64, "");
  /* The address of a store that never runs may be poison. */
  if (cell->predicate != POLLY_NONE)
    address = LLVMBuildFreeze(e->builder, address, "");
  LLVMValueRef element = LLVMBuildUDiv(
      e->builder, address, polly_i64(e, cell->reference->type.bytes), "");
  LLVMValueRef excess =
      LLVMBuildURem(e->builder, element, polly_i64(e, ast->loop->lanes), "");
  return polly_detour_end(e, is_long,
                          LLVMBuildSub(e->builder, first, excess, ""), first);
}

static void emit_loop(struct polly_emitter *e, const struct polly_ast *ast) {
  const struct polly_node *loop = ast->loop;
  LLVMValueRef first, last;
  polly_emit_range(e, ast->range, &first, &last);
  struct polly_detour entered = polly_detour_begin(
      e, LLVMBuildICmp(e->builder, LLVMIntSLE, first, last, ""));
  LLVMValueRef step = loop->kind == POLLY_TILE
                          ? polly_emit_amount(e, loop->size)
                          : polly_i64(e, polly_node_width(loop));
  step = polly_sharing_begin(e, loop, first, last, step);
  if (ast->aligned_to != POLLY_NONE)
    first = aligned_down(e, first, e->variables[ast->aligned_to], step);
  if (loop->start == POLLY_START_ADDRESS)
    first = aligned_in_memory(e, ast, first, last);
  if (!ast->body) {
    emit_edge(e, ast, first, last);
  } else {
    LLVMValueRef counter = e->variables[ast->variable] =
        polly_count_begin(e, first);
    step = polly_turn_step(e, loop, counter, last, step);
    LLVMValueRef end = NULL;
    if (loop->kind == POLLY_TILE)
      end = e->variables[ast->variable + 1] =
          last_of_run(e, counter, step, last);
    struct polly_detour turn = polly_turn_begin(e, loop, end);
    emit_choice(e, ast, last);
    polly_turn_end(e, loop, end, turn);
    if (ast->storage)
      last = polly_select(e, polly_registers_any(e, ast), last, counter);
    polly_count_end(e, counter, step, last, ast->is_finished);
  }
  polly_sharing_end(e, loop);
  polly_detour_end(e, entered, NULL, NULL);
}

static void emit(struct polly_emitter *e, const struct polly_ast *ast) {
  for (; ast; ast = ast->next)
    switch (ast->kind) {
    case POLLY_AST_DECLARE:
      polly_registers_declare(e, ast);
      break;
    case POLLY_AST_BLOCK:
      polly_emit_block(e, ast);
      break;
    case POLLY_AST_IF:
      emit_choice(e, ast, NULL);
      break;
    case POLLY_AST_LOOP:
      emit_loop(e, ast);
      break;
    }
}

/* Otherwise x86 splits vectors wider than it prefers. The source's own calls
 * need the width that they had, which is any if none is named. */
static void allow_wide_vectors(const struct polly_emitter *e) {
  const char *name = "min-legal-vector-width";
  if (polly_legal_vector_bits(e->function) >= e->target->vector_bits)
    return;
  const char *bits = polly_arena_printf(e->arena, "%d", e->target->vector_bits);
  LLVMAddAttributeAtIndex(e->function, LLVMAttributeFunctionIndex,
                          LLVMCreateStringAttribute(e->context, name,
                                                    strlen(name), bits,
                                                    strlen(bits)));
}

/* Otherwise LLVM spills vectors to wherever the stack happens to be, and most
 * then straddle two cache lines. */
static void align_stack(const struct polly_emitter *e) {
  const char *name = "alignstack";
  if (e->target->vector_bits > 128)
    LLVMAddAttributeAtIndex(
        e->function, LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(
            e->context, LLVMGetEnumAttributeKindForName(name, strlen(name)),
            e->target->vector_bits / 8));
}

void polly_emit_setup(struct polly_emitter *e) {
  align_stack(e);
  LLVMBasicBlockRef start = polly_new_block(e, "polly.start");
  e->setup = LLVMBuildBr(e->builder, start);
  LLVMPositionBuilderAtEnd(e->builder, start);
}

void polly_emit_loops(struct polly_emitter *e) {
  polly_scopes_prepare(e);
  emit(e, e->plan->ast);
}

void polly_emit_serial(struct polly_emitter *e, LLVMBasicBlockRef give_up) {
  polly_emit_setup(e);
  struct polly_scratch scratch = polly_scratch_acquire(e, NULL, NULL, give_up);
  polly_scratch_assign(e, &scratch, NULL);
  polly_emit_loops(e);
  polly_scratch_release(e);
}

bool polly_emit_plan(const struct polly_site *site,
                     const struct polly_plan *plan,
                     const struct polly_target *target,
                     LLVMBasicBlockRef give_up) {
  struct polly_emitter e = polly_emitter_at(site);
  e.plan = plan;
  e.target = target;
  allow_wide_vectors(&e);
  (plan->threads ? polly_emit_with_threads : polly_emit_serial)(&e, give_up);
  return !polly_formulas_have_failed(site);
}
