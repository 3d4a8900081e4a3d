#include "Place.h"
#include "../Analysis/Instruction.h"
#include "polly/Table.h"
#include <string.h>

enum { MAX_CALLERS = 256 };

static LLVMMetadataRef with_line(LLVMMetadataRef location) {
  return location && LLVMDILocationGetLine(location) ? location : NULL;
}

LLVMMetadataRef polly_location_of(LLVMValueRef value) {
  return LLVMIsAInstruction(value)
             ? with_line(LLVMInstructionGetDebugLoc(value))
             : NULL;
}

/* A branch to a header that has loop metadata is a latch. */
static LLVMValueRef loop_metadata(LLVMBasicBlockRef header) {
  LLVMValueRef block = LLVMBasicBlockAsValue(header), found = NULL;

  for (LLVMUseRef use = LLVMGetFirstUse(block); use; use = LLVMGetNextUse(use))
    if (!found && LLVMIsAInstruction(LLVMGetUser(use)))
      found = polly_loop_metadata(LLVMGetUser(use));
  return found;
}

static bool leads_to(LLVMValueRef branch, LLVMBasicBlockRef block) {
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (LLVMGetSuccessor(branch, i) == block)
      return true;
  return false;
}

/* For flang, which puts no lines in loop metadata. The header's own branch may
 * be the guard of an inner loop. */
static LLVMMetadataRef latch_location(LLVMBasicBlockRef header) {
  for (LLVMBasicBlockRef block = header; block;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (leads_to(branch, header) && polly_location_of(branch))
      return polly_location_of(branch);
  }
  return polly_location_of(LLVMGetBasicBlockTerminator(header));
}

struct polly_loop_ends polly_loop_ends(LLVMBasicBlockRef header) {
  struct polly_loop_ends ends = {0};
  LLVMValueRef loop = loop_metadata(header);
  for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
    LLVMValueRef operand = LLVMGetOperand(loop, i);
    LLVMMetadataRef node = operand ? LLVMValueAsMetadata(operand) : NULL;
    if (node && LLVMGetMetadataKind(node) == LLVMDILocationMetadataKind) {
      ends.end = with_line(node);
      ends.start = ends.start ? ends.start : ends.end;
    }
  }
  if (!ends.start)
    ends.start = ends.end = latch_location(header);
  return ends;
}

LLVMValueRef polly_loop_option(LLVMBasicBlockRef header, const char *name) {
  LLVMValueRef loop = loop_metadata(header);
  for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
    LLVMValueRef option = LLVMGetOperand(loop, i);
    LLVMValueRef key = LLVMIsAMDNode(option) && LLVMGetNumOperands(option)
                           ? LLVMGetOperand(option, 0)
                           : NULL;
    unsigned length = 0;
    if (LLVMIsAMDString(key) && !strcmp(LLVMGetMDString(key, &length), name))
      return option;
  }
  return NULL;
}

struct polly_file polly_file_of(LLVMMetadataRef location) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
  unsigned length = 0;
  const char *directory = file ? LLVMDIFileGetDirectory(file, &length) : NULL;
  const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;
  return (struct polly_file){directory ? directory : "", name ? name : ""};
}

/* The IR does not say which headers the compiler took for the system's. */
bool polly_is_in_library(LLVMMetadataRef location) {
  static const char *const folders[] = {"include/c++/", "usr/include/",
                                        "usr/local/include/", "lib/clang/"};
  for (size_t i = 0; location && i < POLLY_LENGTH(folders); i++)
    if (strstr(polly_file_of(location).name, folders[i]))
      return true;
  return false;
}

bool polly_share_frame(LLVMMetadataRef a, LLVMMetadataRef b) {
  return a && b &&
         LLVMDILocationGetInlinedAt(a) == LLVMDILocationGetInlinedAt(b);
}

LLVMMetadataRef polly_outside_library(LLVMMetadataRef location) {
  while (polly_is_in_library(location) && LLVMDILocationGetInlinedAt(location))
    location = LLVMDILocationGetInlinedAt(location);
  return location;
}

LLVMMetadataRef polly_seen_from(LLVMMetadataRef near,
                                LLVMMetadataRef location) {
  while (location && !polly_share_frame(near, location))
    location = LLVMDILocationGetInlinedAt(location);
  return with_line(location);
}

static LLVMMetadataRef earlier(LLVMMetadataRef a, LLVMMetadataRef b) {
  return !a || LLVMDILocationGetLine(b) < LLVMDILocationGetLine(a) ? b : a;
}

LLVMMetadataRef polly_users_location(struct polly_arena *arena,
                                     LLVMValueRef function,
                                     LLVMMetadataRef location) {
  location = polly_outside_library(location);
  if (!polly_is_in_library(location))
    return location;
  LLVMMetadataRef first = NULL;
  struct polly_table seen = {0};
  POLLY_LIST(LLVMValueRef) callees = {0};
  POLLY_PUSH(arena, callees, function);
  for (int i = 0; i < callees.count && i < MAX_CALLERS; i++)
    for (LLVMUseRef use = LLVMGetFirstUse(callees.at[i]); use;
         use = LLVMGetNextUse(use)) {
      LLVMValueRef call = LLVMGetUser(use);
      LLVMMetadataRef site = polly_outside_library(polly_location_of(call));
      if (!site)
        continue;
      LLVMValueRef caller =
          LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
      if (!polly_is_in_library(site)) {
        first = earlier(first, site);
      } else if (!polly_table_get(&seen, caller)) {
        polly_table_put(arena, &seen, caller, caller);
        POLLY_PUSH(arena, callees, caller);
      }
    }
  return first;
}
