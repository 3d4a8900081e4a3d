/* Without -g, clang keeps lines for remarks but no names. Each variable still
 * has its own alloca here, and a load of it points at its name in the source.
 * Once it is declared, LLVM follows it through every pass, as with -g.
 * Members are declared too, since a load loses its location when hoisted. */
#include "polly/Frontend.h"
#include "../Analysis/Instruction.h"
#include "Spelling.h"
#include "polly/Debug.h"
#include "polly/Marks.h"
#include "polly/Origin.h"
#include "polly/Remarks.h"
#include <limits.h>
#include <string.h>

enum { MAX_USES = 64 };

#define EACH_FUNCTION(name, module)                                            \
  for (LLVMValueRef name = LLVMGetFirstFunction(module); name;                 \
       (name) = LLVMGetNextFunction(name))

typedef POLLY_LIST(LLVMBasicBlockRef) block_list;

/* Front ends lay blocks out in source order, so only a loop jumps back. */
static block_list latches_of(struct polly_arena *arena, LLVMValueRef function) {
  block_list latches = {0};
  struct polly_table seen = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    bool jumps_back = false;
    polly_table_put(arena, &seen, block, block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      jumps_back |= polly_table_get(&seen, LLVMGetSuccessor(branch, i)) != NULL;
    if (jumps_back)
      POLLY_PUSH(arena, latches, block);
  }
  return latches;
}

/* All that a macro expands to has one location. */
static bool is_in_macro(LLVMValueRef load) {
  int budget = MAX_USES;
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMGetOperand(load, 0));
       use && budget--; use = LLVMGetNextUse(use))
    if (LLVMIsAStoreInst(LLVMGetUser(use)) &&
        polly_location_of(LLVMGetUser(use)) == polly_location_of(load))
      return true;
  return false;
}

/* The front end reads `this` once, with no location. */
static bool is_this(LLVMValueRef value) {
  return LLVMIsALoadInst(value) && polly_is_pointer(value) &&
         !LLVMInstructionGetDebugLoc(value);
}

/* What the source calls the variable that `load` reads. */
static const char *spelled(struct polly_sources *sources, LLVMValueRef load,
                           bool allows_call) {
  LLVMMetadataRef location = polly_location_of(load);
  struct polly_spelling text = polly_spelling_at(sources, location);
  if (is_this(load))
    return "this";
  if (!text.whole)
    return polly_updated_at(sources, location);
  if (!strcmp(text.whole, "return") || is_in_macro(load) ||
      (text.next == '(' && !text.owner && !allows_call))
    return NULL;
  return polly_arena_printf(sources->arena, "%.*s",
                            (int)strcspn(text.whole, ".-"), text.whole);
}

/* A load may also point at a macro that hides the variable, whose own name is
 * likely the shorter. */
static const char *name_of(struct polly_sources *sources, LLVMValueRef slot,
                           bool allows_call) {
  const char *name = NULL;
  for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
    const char *own =
        load ? spelled(sources, load, allows_call && polly_is_pointer(load))
             : NULL;
    if (own && (!name || strlen(own) < strlen(name)))
      name = own;
  }
  return name;
}

/* Parameters come before all else. */
static unsigned first_line(LLVMValueRef slot) {
  unsigned line = UINT_MAX;
  for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMIsAArgument(LLVMGetOperand(user, 0)))
      return 0;
    if (polly_location_of(user) && LLVMGetDebugLocLine(user) < line)
      line = LLVMGetDebugLocLine(user);
  }
  return line;
}

static void declare(struct polly_sources *sources, LLVMValueRef slot) {
  const char *name = name_of(sources, slot, false);
  if (name || (name = name_of(sources, slot, true)))
    polly_debug_declare(slot, name, first_line(slot));
}

static bool is_field(LLVMValueRef address) {
  return LLVMIsAGetElementPtrInst(address) &&
         LLVMGetTypeKind(LLVMGetGEPSourceElementType(address)) ==
             LLVMStructTypeKind &&
         LLVMGetNumOperands(address) > 2;
}

static bool is_member_of_this(LLVMValueRef load) {
  return LLVMIsALoadInst(load) && is_field(LLVMGetOperand(load, 0)) &&
         is_this(LLVMGetOperand(LLVMGetOperand(load, 0), 0));
}

/* `m->rows` or `v.size()`, on the last line, so that a variable set to it has
 * precedence. Nothing may come between a musttail call and its return. */
static void declare_member(struct polly_sources *sources, LLVMValueRef value) {
  struct polly_spelling text =
      polly_spelling_at(sources, polly_location_of(value));
  if (!text.whole || !(text.owner || is_member_of_this(value)))
    return;
  if (LLVMIsACallInst(value) && !LLVMIsTailCall(value) && text.next == '(' &&
      polly_is_integer(value))
    polly_debug_declare(value,
                        polly_arena_printf(sources->arena, "%s()", text.whole),
                        UINT_MAX);
  else if (LLVMIsALoadInst(value) && is_field(LLVMGetOperand(value, 0)))
    polly_debug_declare(value, text.whole, UINT_MAX);
}

static void declare_all(struct polly_sources *sources, LLVMValueRef function,
                        LLVMMetadataRef location) {
  if (!location || !polly_debug_is_from_clang(location) ||
      polly_is_in_library(location))
    return;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    POLLY_EACH_INSTRUCTION(value, block) {
      if (LLVMIsAAllocaInst(value) && !polly_debug_has_variables(location))
        declare(sources, value);
      else if ((LLVMIsALoadInst(value) || LLVMIsACallInst(value)) &&
               (polly_is_integer(value) || polly_is_pointer(value)))
        declare_member(sources, value);
    }
}

static void begin_function(struct polly_sources *sources, LLVMValueRef function,
                           bool wants_names) {
  bool is_skipped = polly_is_annotated(function, POLLY_SKIP_ANNOTATION);
  if (!is_skipped && !wants_names)
    return;
  block_list latches = latches_of(sources->arena, function);
  /* The mark stays with the loops wherever they are inlined. */
  for (int i = 0; is_skipped && i < latches.count; i++)
    polly_ir_add_loop_option(latches.at[i], POLLY_FALLBACK_MARK);
  if (wants_names && latches.count)
    declare_all(sources, function, polly_ir_location_near(latches.at[0]));
}

void polly_frontend_begin(LLVMModuleRef module) {
  bool wants_names = polly_wants_names(module);
  struct polly_sources *sources = polly_sources_create(polly_arena_create());
  EACH_FUNCTION(function, module) {
    begin_function(sources, function, wants_names);
  }
  polly_arena_destroy(sources->arena);
}

void polly_frontend_end(LLVMModuleRef module) {
  if (polly_wants_names(module))
    EACH_FUNCTION(function, module) { polly_debug_undeclare(function); }
}
