/* Where things are in the user's source. A location is a DILocation or NULL. */
#ifndef POLLY_REMARKS_PLACE_H
#define POLLY_REMARKS_PLACE_H
#include "polly/Arena.h"
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdbool.h>

/* NULL unless `value` is an instruction with a line. */
LLVMMetadataRef polly_location_of(LLVMValueRef value);

struct polly_loop_ends {
  LLVMMetadataRef start, end;
};
struct polly_loop_ends polly_loop_ends(LLVMBasicBlockRef header);

/* The operands of that option in the loop's metadata, or NULL. */
LLVMValueRef polly_loop_option(LLVMBasicBlockRef header, const char *name);

struct polly_file {
  const char *directory, *name; /* `name` may be absolute */
};
struct polly_file polly_file_of(LLVMMetadataRef location);

/* Is it in a header of the system or the compiler? */
bool polly_is_in_library(LLVMMetadataRef location);

/* Are both in the same copy of the same function? */
bool polly_share_frame(LLVMMetadataRef a, LLVMMetadataRef b);

/* Steps out of inlined library code, as far as there is a caller. */
LLVMMetadataRef polly_outside_library(LLVMMetadataRef location);

/* The same, and on through the calls that lead to `function`, which holds
 * `location`. NULL if no call in the module comes from the user's code. */
LLVMMetadataRef polly_users_location(struct polly_arena *arena,
                                     LLVMValueRef function,
                                     LLVMMetadataRef location);

/* `location`, or the inlined call that leads to it from the frame of `near`;
 * NULL if there is none. */
LLVMMetadataRef polly_seen_from(LLVMMetadataRef near, LLVMMetadataRef location);

#endif
