/* LLVM's words for values, blocks, sizes and source lines. */
#include "../Analysis/Instruction.h"
#include "Driver.h"
#include <inttypes.h>

const char *polly_message_text(struct polly_arena *arena, char *message) {
  const char *text = polly_arena_printf(arena, "%s", message);
  LLVMDisposeMessage(message);
  return text;
}

const char *polly_operand_text(struct polly_arena *arena, LLVMValueRef value) {
  return polly_message_text(arena, polly_host_operand(value));
}

const char *polly_symbol(LLVMValueRef value) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

const char *polly_value_identifier(struct polly_arena *arena,
                                   LLVMValueRef value) {
  return polly_options.use_llvm_names && *polly_symbol(value)
             ? polly_identifier(arena, polly_symbol(value))
             : NULL;
}

const char *polly_block_text(struct polly_arena *arena,
                             LLVMBasicBlockRef block) {
  LLVMValueRef value = LLVMBasicBlockAsValue(block);
  return *polly_symbol(value) ? polly_symbol(value)
                              : polly_operand_text(arena, value);
}

static bool has_user(LLVMValueRef value, LLVMOpcode opcode) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    if (LLVMGetInstructionOpcode(LLVMGetUser(use)) == opcode)
      return true;
  return false;
}

/* Is `value`, or within `sums` steps a sum with it, scaled after a zext? */
static bool is_zero_extended(LLVMValueRef value, int sums) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    if ((opcode == LLVMZExt && has_user(user, LLVMMul)) ||
        (opcode == LLVMAdd && sums && is_zero_extended(user, sums - 1)))
      return true;
  }
  return false;
}

/* The model does not tell how a factor was widened, but Polly's sizes do. */
static const char *factor_text(struct polly_arena *arena, LLVMValueRef value) {
  const char *text = polly_operand_text(arena, value);
  unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
  if (bits == 64)
    return text;
  return polly_arena_printf(arena, "(%cext i%u %s to i64)",
                            is_zero_extended(value, 1) ? 'z' : 's', bits, text);
}

static const char *join(struct polly_arena *arena, const char *list,
                        const char *sign, const char *item) {
  return list ? polly_arena_printf(arena, "%s %s %s", list, sign, item) : item;
}

static const char *group(struct polly_arena *arena, const char *list,
                         int count) {
  return count > 1 ? polly_arena_printf(arena, "(%s)", list) : list;
}

static const char *monomial_text(struct polly_arena *arena,
                                 const struct polly_origin *origin,
                                 const struct polly_monomial *monomial) {
  bool shows_number = monomial->coefficient != 1 || !monomial->degree;
  const char *text = shows_number ? polly_arena_printf(arena, "%" PRId64,
                                                       monomial->coefficient)
                                  : NULL;
  for (int i = 0; i < monomial->degree; i++)
    text = join(arena, text, "*",
                factor_text(arena, origin->values.at[monomial->variables[i]]));
  return group(arena, text, monomial->degree + shows_number);
}

const char *polly_number_text(struct polly_arena *arena,
                              const struct polly_origin *origin,
                              polly_poly number) {
  const char *text = NULL;
  for (int i = number->count - 1; i >= 0; i--)
    text = join(arena, text, "+", monomial_text(arena, origin, &number->at[i]));
  return text ? group(arena, text, number->count) : "0";
}

static void note_line(struct polly_lines *lines, struct polly_arena *arena,
                      LLVMValueRef value) {
  unsigned line =
      value && LLVMIsAInstruction(value) ? LLVMGetDebugLocLine(value) : 0;
  if (!line)
    return;
  if (!lines->file) {
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(value, &length);
    *lines = (struct polly_lines){
        polly_arena_printf(arena, "%.*s", (int)length, file), line, line};
  }
  lines->first = line < lines->first ? line : lines->first;
  lines->last = line > lines->last ? line : lines->last;
}

struct polly_lines polly_region_lines(const struct polly_region *region) {
  const struct polly_scop *scop = region->scop;
  struct polly_lines lines = {0};
  const struct polly_origin *origin = region->origin;
  for (int i = 0; i < origin->latches.count; i++)
    note_line(&lines, scop->arena,
              LLVMGetBasicBlockTerminator(origin->latches.at[i]));
  for (int i = 0; i < scop->statements.count; i++) {
    int store = scop->statements.at[i].write.origin;
    if (store != POLLY_NONE)
      note_line(&lines, scop->arena, origin->values.at[store]);
  }
  return lines;
}
