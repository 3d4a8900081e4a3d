/* Small pieces of IR, for values that may be scalars or vectors. */
#include "Emitter.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

struct polly_emitter polly_emitter_at(const struct polly_site *site) {
  struct polly_emitter e = {
      .site = site, .arena = site->scop->arena, .builder = site->builder};
  e.function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(site->builder));
  e.module = LLVMGetGlobalParent(e.function);
  e.context = LLVMGetModuleContext(e.module);
  e.i8 = LLVMInt8TypeInContext(e.context);
  e.i32 = LLVMInt32TypeInContext(e.context);
  e.i64 = LLVMInt64TypeInContext(e.context);
  e.byte_pointer = LLVMPointerType(e.i8, 0);
  return e;
}

LLVMTypeRef polly_scalar_type(const struct polly_emitter *e,
                              struct polly_type type) {
  return type.kind == POLLY_TYPE_INTEGER
             ? LLVMIntTypeInContext(e->context, type.bits)
             : LLVMTypeOf(e->site->originals[type.origin]);
}

LLVMTypeRef polly_widened(LLVMTypeRef type, int width) {
  return width > 1 ? LLVMVectorType(type, width) : type;
}

int polly_lane_count(LLVMValueRef value) {
  return value && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind
             ? (int)LLVMGetVectorSize(LLVMTypeOf(value))
             : 1;
}

LLVMValueRef polly_i64(const struct polly_emitter *e, long value) {
  return LLVMConstInt(e->i64, (unsigned long long)value, true);
}

LLVMValueRef polly_ramp(LLVMTypeRef type, long first, long step, int width) {
  unsigned bits = LLVMGetIntTypeWidth(type);
  LLVMValueRef lanes[POLLY_MAX_LANES] = {0};
  for (int l = 0; l < width; l++) {
    unsigned long long value = (unsigned long long)(first + l * step);
    lanes[l] = bits < 64 ? LLVMConstInt(type, value % (1ULL << bits), false)
                         : LLVMConstInt(type, value, true);
  }
  return width > 1 ? LLVMConstVector(lanes, width) : lanes[0];
}

LLVMValueRef polly_spread(const struct polly_emitter *e, LLVMValueRef value,
                          int width) {
  if (width == 1 || polly_lane_count(value) > 1)
    return value;
  LLVMValueRef none = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), width));
  LLVMValueRef first =
      LLVMBuildInsertElement(e->builder, none, value, polly_i64(e, 0), "");
  return LLVMBuildShuffleVector(e->builder, first, none,
                                LLVMConstNull(LLVMVectorType(e->i32, width)),
                                "");
}

LLVMValueRef polly_lane(const struct polly_emitter *e, LLVMValueRef value,
                        int lane) {
  return polly_lane_count(value) == 1
             ? value
             : LLVMBuildExtractElement(e->builder, value, polly_i64(e, lane),
                                       "");
}

LLVMValueRef polly_insert(const struct polly_emitter *e, LLVMValueRef vector,
                          LLVMValueRef value, int lane, int width) {
  if (!vector)
    vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), width));
  return LLVMBuildInsertElement(e->builder, vector, value, polly_i64(e, lane),
                                "");
}

LLVMValueRef polly_shuffle(const struct polly_emitter *e, LLVMValueRef first,
                           LLVMValueRef second, const int *lanes, int width) {
  LLVMValueRef *indices = POLLY_NEW(e->arena, LLVMValueRef, width);
  for (int l = 0; l < width; l++)
    indices[l] = lanes[l] == POLLY_NONE ? LLVMGetPoison(e->i32)
                                        : LLVMConstInt(e->i32, lanes[l], false);
  return LLVMBuildShuffleVector(
      e->builder, first, second ? second : LLVMGetPoison(LLVMTypeOf(first)),
      LLVMConstVector(indices, width), "");
}

LLVMValueRef polly_slice(const struct polly_emitter *e, LLVMValueRef first,
                         LLVMValueRef second, int start, int width) {
  int *lanes = POLLY_NEW(e->arena, int, width);
  int end = polly_lane_count(first) * (second ? 2 : 1);
  for (int l = 0; l < width; l++)
    lanes[l] = start + l < end ? start + l : POLLY_NONE;
  return polly_shuffle(e, first, second, lanes, width);
}

LLVMValueRef polly_concatenate(const struct polly_emitter *e,
                               const LLVMValueRef *vectors, int count) {
  if (count == 1)
    return vectors[0];
  int half = 1, width = polly_lane_count(vectors[0]);
  while (2 * half < count)
    half *= 2;
  LLVMValueRef low = polly_concatenate(e, vectors, half);
  LLVMValueRef high = polly_concatenate(e, vectors + half, count - half);
  if (count < 2 * half)
    high = polly_slice(e, high, NULL, 0, half * width);
  return polly_slice(e, low, high, 0, count * width);
}

LLVMValueRef polly_select(const struct polly_emitter *e, LLVMValueRef mask,
                          LLVMValueRef then, LLVMValueRef otherwise) {
  if (!mask)
    return then;
  if (LLVMTypeOf(then) != LLVMTypeOf(otherwise) || polly_lane_count(mask) > 1) {
    int width = polly_lane_count(polly_lane_count(mask) > 1   ? mask
                                 : polly_lane_count(then) > 1 ? then
                                                              : otherwise);
    then = polly_spread(e, then, width);
    otherwise = polly_spread(e, otherwise, width);
  }
  return LLVMBuildSelect(e->builder, mask, then, otherwise, "");
}

LLVMValueRef polly_both(struct polly_emitter *e, LLVMValueRef first,
                        LLVMValueRef second) {
  if (!first || !second)
    return first ? first : second;
  struct polly_key key = {
      {POLLY_WORD(polly_both), POLLY_WORD(first), POLLY_WORD(second)}};
  LLVMValueRef known = polly_recall(e, key);
  return known
             ? known
             : polly_remember(e, key,
                              polly_select(e, first, second,
                                           LLVMConstNull(LLVMTypeOf(second))));
}

LLVMValueRef polly_any(struct polly_emitter *e, LLVMValueRef mask) {
  if (polly_lane_count(mask) == 1)
    return mask;
  struct polly_key key = {{POLLY_WORD(polly_any), POLLY_WORD(mask)}};
  LLVMValueRef known = polly_recall(e, key);
  if (known)
    return known;
  LLVMTypeRef bits = LLVMIntTypeInContext(e->context, polly_lane_count(mask));
  return polly_remember(
      e, key,
      LLVMBuildICmp(e->builder, LLVMIntNE,
                    LLVMBuildBitCast(e->builder, mask, bits, ""),
                    LLVMConstNull(bits), ""));
}

LLVMValueRef polly_intrinsic_of(const struct polly_emitter *e, const char *name,
                                LLVMValueRef *operands, int count) {
  LLVMTypeRef type = LLVMTypeOf(operands[0]);
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      e->module, id, &type, LLVMIntrinsicIsOverloaded(id));
  return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(callee), callee,
                        operands, count, "");
}

LLVMValueRef polly_intrinsic(const struct polly_emitter *e, const char *name,
                             LLVMValueRef first, LLVMValueRef second) {
  return polly_intrinsic_of(e, name, (LLVMValueRef[]){first, second},
                            second ? 2 : 1);
}

void polly_assembly(const struct polly_emitter *e, const char *code,
                    LLVMValueRef address) {
  LLVMTypeRef parameter = address ? LLVMTypeOf(address) : NULL;
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(e->context),
                                      &parameter, address != NULL, false);
  const char *effects = address ? "r,~{memory},~{fpsr}" : "~{memory}";
  LLVMValueRef callee = LLVMGetInlineAsm(type, (char *)code, strlen(code),
                                         (char *)effects, strlen(effects), true,
                                         false, LLVMInlineAsmDialectATT, false);
  LLVMBuildCall2(e->builder, type, callee, &address, address != NULL, "");
}

LLVMValueRef polly_stack_slot(const struct polly_emitter *e, LLVMTypeRef type) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(e->function);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(e->context);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef slot = LLVMBuildAlloca(builder, type, "");
  LLVMDisposeBuilder(builder);
  return slot;
}

LLVMValueRef polly_hidden_ones(struct polly_emitter *e, LLVMTypeRef type) {
  if (!e->all_ones) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderBefore(e->builder, e->setup);
    LLVMValueRef slot = polly_stack_slot(e, e->i64);
    LLVMBuildStore(e->builder, LLVMConstAllOnes(e->i64), slot);
    e->all_ones = LLVMBuildLoad2(e->builder, e->i64, slot, "");
    LLVMSetVolatile(e->all_ones, true);
    LLVMPositionBuilderAtEnd(e->builder, current);
  }
  return LLVMBuildIntCast2(e->builder, e->all_ones, type, true, "");
}

LLVMBasicBlockRef polly_new_block(const struct polly_emitter *e,
                                  const char *name) {
  return LLVMAppendBasicBlockInContext(e->context, e->function, name);
}

LLVMMetadataRef polly_metadata_node(const struct polly_emitter *e,
                                    const char *name, LLVMValueRef operand) {
  LLVMMetadataRef operands[] = {
      LLVMMDStringInContext2(e->context, name, strlen(name)),
      operand ? LLVMValueAsMetadata(operand) : NULL};
  return LLVMMDNodeInContext2(e->context, operands, operand ? 2 : 1);
}

void polly_expect(LLVMValueRef branch, bool taken) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  enum { OFTEN = 200 };
  const char *name = "branch_weights";
  LLVMMetadataRef operands[] = {
      LLVMMDStringInContext2(context, name, strlen(name)),
      LLVMValueAsMetadata(LLVMConstInt(i32, taken ? OFTEN : 1, false)),
      LLVMValueAsMetadata(LLVMConstInt(i32, taken ? 1 : OFTEN, false))};
  LLVMSetMetadata(
      branch, LLVMGetMDKindIDInContext(context, "prof", strlen("prof")),
      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, operands, 3)));
}

struct polly_detour polly_detour_begin(const struct polly_emitter *e,
                                       LLVMValueRef mask) {
  if (!mask)
    return (struct polly_detour){0};
  LLVMBasicBlockRef then = polly_new_block(e, "polly.then");
  struct polly_detour detour = {LLVMGetInsertBlock(e->builder),
                                polly_new_block(e, "polly.merge"), NULL};
  detour.branch = LLVMBuildCondBr(e->builder, mask, then, detour.join);
  LLVMPositionBuilderAtEnd(e->builder, then);
  return detour;
}

void polly_detour_otherwise(const struct polly_emitter *e,
                            struct polly_detour *detour) {
  LLVMBasicBlockRef other = polly_new_block(e, "polly.else");
  LLVMSetSuccessor(detour->branch, 1, other);
  detour->from = LLVMGetInsertBlock(e->builder);
  LLVMBuildBr(e->builder, detour->join);
  LLVMPositionBuilderAtEnd(e->builder, other);
}

LLVMValueRef polly_detour_end(const struct polly_emitter *e,
                              struct polly_detour detour, LLVMValueRef value,
                              LLVMValueRef otherwise) {
  if (!detour.join)
    return value;
  LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(e->builder), detour.from};
  LLVMBuildBr(e->builder, detour.join);
  LLVMMoveBasicBlockAfter(detour.join, from[0]);
  LLVMPositionBuilderAtEnd(e->builder, detour.join);
  if (!value)
    return NULL;
  LLVMValueRef values[] = {value, otherwise ? otherwise
                                            : LLVMConstNull(LLVMTypeOf(value))};
  LLVMValueRef merged = LLVMBuildPhi(e->builder, LLVMTypeOf(value), "");
  LLVMAddIncoming(merged, values, from, 2);
  return merged;
}

LLVMValueRef polly_count_begin(const struct polly_emitter *e,
                               LLVMValueRef first) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
  LLVMBasicBlockRef header = polly_new_block(e, "polly.loop_header");
  LLVMBuildBr(e->builder, header);
  LLVMPositionBuilderAtEnd(e->builder, header);
  LLVMValueRef counter = LLVMBuildPhi(e->builder, e->i64, "polly.indvar");
  LLVMAddIncoming(counter, &first, &before, 1);
  return counter;
}

static void mark_finished(const struct polly_emitter *e, LLVMValueRef latch) {
  LLVMMetadataRef self = LLVMTemporaryMDNode(e->context, NULL, 0);
  LLVMMetadataRef operands[] = {
      self, polly_metadata_node(e, "llvm.loop.unroll.disable", NULL),
      polly_metadata_node(e, "llvm.loop.isvectorized",
                          LLVMConstInt(e->i32, 1, false))};
  /* A loop is identified by a node that refers to itself. */
  LLVMValueRef node = LLVMMetadataAsValue(
      e->context, LLVMMDNodeInContext2(e->context, operands, 3));
  LLVMSetMetadata(
      latch,
      LLVMGetMDKindIDInContext(e->context, "llvm.loop", strlen("llvm.loop")),
      node);
  LLVMMetadataReplaceAllUsesWith(self, LLVMValueAsMetadata(node));
}

LLVMValueRef polly_count_end(const struct polly_emitter *e,
                             LLVMValueRef counter, LLVMValueRef step,
                             LLVMValueRef last, bool is_finished) {
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(e->builder);
  LLVMBasicBlockRef exit = polly_new_block(e, "polly.loop_exit");
  LLVMValueRef next =
      LLVMBuildNSWAdd(e->builder, counter, step, "polly.indvar_next");
  LLVMAddIncoming(counter, &next, &latch, 1);
  LLVMValueRef back = LLVMBuildCondBr(
      e->builder, LLVMBuildICmp(e->builder, LLVMIntSLE, next, last, ""),
      LLVMGetInstructionParent(counter), exit);
  if (is_finished)
    mark_finished(e, back);
  LLVMPositionBuilderAtEnd(e->builder, exit);
  return back;
}
