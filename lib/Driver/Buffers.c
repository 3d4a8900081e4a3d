/* Storage for the arrays that a JScop file adds. Each is an alloca of the
 * original function while the commit passes it to the new code; those meant for
 * the heap then give way to one malloc around that call. */
#include "../CodeGen/CommitFunction.h"
#include "Driver.h"
#include <llvm-c/Target.h>

enum { ALIGNMENT = 16, MAX_STACK_BYTES = 16384 };

static LLVMValueRef *storage_of(const struct polly_job *job,
                                const struct polly_new_array *array) {
  const struct polly_region *region = job->region;
  return &region->origin->values.at[region->scop->arrays.at[array->array].base];
}

void polly_job_reserve_buffers(const struct polly_job *job) {
  struct polly_scop *scop = job->region->scop;
  struct polly_origin *origin = job->region->origin;
  LLVMValueRef function = polly_host_function(job->host);
  LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(llvm);
  LLVMPositionBuilderBefore(
      builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  for (int i = 0; i < job->imported.arrays.count; i++) {
    const struct polly_new_array *array = &job->imported.arrays.at[i];
    LLVMValueRef storage = LLVMBuildArrayAlloca(
        builder, LLVMInt8TypeInContext(llvm),
        LLVMConstInt(LLVMInt64TypeInContext(llvm), array->bytes, false),
        scop->arrays.at[array->array].name);
    LLVMSetAlignment(storage, ALIGNMENT);
    POLLY_PUSH(scop->arena, origin->recipes,
               (struct polly_recipe){.kind = POLLY_RECIPE_VALUE});
    scop->arrays.at[array->array].base =
        POLLY_PUSH(scop->arena, origin->values, storage);
  }
  LLVMDisposeBuilder(builder);
}

static int64_t heap_bytes(const struct polly_new_array *array) {
  bool on_heap = array->heap || array->bytes > MAX_STACK_BYTES;
  return on_heap ? (array->bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : 0;
}

/* A file gets the heap that it asks for, even where errno cannot be found. */
static LLVMValueRef call_allocator(const struct polly_job *job,
                                   LLVMBuilderRef builder, const char *name,
                                   LLVMTypeRef result, LLVMValueRef argument) {
  return job->target->may_allocate
             ? polly_call_keeping_errno(builder, name, result, argument)
             : polly_call_library(builder, name, result, &argument, 1);
}

/* The call's block has one way in, and leads to the original code if the call
 * gives false. So does a failed allocation. */
static void move_to_heap(const struct polly_job *job, LLVMValueRef made,
                         int64_t bytes) {
  LLVMModuleRef module = LLVMGetGlobalParent(made);
  LLVMContextRef llvm = LLVMGetModuleContext(module);
  LLVMTypeRef byte = LLVMInt8TypeInContext(llvm);
  LLVMTypeRef size =
      LLVMIntPtrTypeInContext(llvm, LLVMGetModuleDataLayout(module));
  LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(made));
  LLVMBasicBlockRef start = LLVMGetInstructionParent(call);
  LLVMValueRef way_in =
      LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(start)));
  LLVMBasicBlockRef allocate =
      LLVMInsertBasicBlockInContext(llvm, start, "polly.allocate");
  LLVMSetSuccessor(way_in, 0, allocate);

  LLVMBuilderRef builder = LLVMCreateBuilderInContext(llvm);
  LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(call));
  LLVMPositionBuilderAtEnd(builder, allocate); /* keeps the debug location */
  /* What a size_t cannot hold must fail, not wrap. */
  LLVMValueRef request = bytes >> (LLVMGetIntTypeWidth(size) - 1)
                             ? LLVMConstAllOnes(size)
                             : LLVMConstInt(size, bytes, false);
  LLVMValueRef memory =
      call_allocator(job, builder, "malloc", LLVMPointerType(byte, 0), request);
  int64_t used = 0;
  for (int i = 0; i < job->imported.arrays.count; i++) {
    const struct polly_new_array *array = &job->imported.arrays.at[i];
    LLVMValueRef offset = LLVMConstInt(size, used, false);
    if (heap_bytes(array))
      LLVMReplaceAllUsesWith(
          *storage_of(job, array),
          LLVMBuildGEP2(builder, byte, memory, &offset, 1, ""));
    used += heap_bytes(array);
  }
  LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, memory, ""), start,
                  LLVMGetSuccessor(LLVMGetBasicBlockTerminator(start), 1));
  LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(call));
  call_allocator(job, builder, "free", LLVMVoidTypeInContext(llvm), memory);
  LLVMDisposeBuilder(builder);
}

void polly_job_settle_buffers(const struct polly_job *job, LLVMValueRef made) {
  int64_t bytes = 0;
  for (int i = 0; i < job->imported.arrays.count; i++)
    bytes += heap_bytes(&job->imported.arrays.at[i]);
  if (made && bytes)
    move_to_heap(job, made, bytes);
  for (int i = 0; i < job->imported.arrays.count; i++) {
    LLVMValueRef storage = *storage_of(job, &job->imported.arrays.at[i]);
    if (!LLVMGetFirstUse(storage))
      LLVMInstructionEraseFromParent(storage);
  }
}
