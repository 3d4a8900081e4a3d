/* A remark under construction. docs/remarks.md lists the keys. */
#ifndef POLLY_REMARKS_MESSAGE_H
#define POLLY_REMARKS_MESSAGE_H
#include "Place.h"
#include "polly/Host.h"

struct polly_message {
  struct polly_host *host;
  struct polly_arena *arena;
  struct polly_remark remark;
  LLVMMetadataRef start, end; /* of the nest, if it is in the user's source */
  bool is_in_library;
  POLLY_LIST(struct polly_argument) shown, recorded;
};

/* About the loop `nest`. It stands at `culprit`, or else at the loop's start.
 */
struct polly_message polly_message(struct polly_host *host,
                                   struct polly_arena *arena,
                                   struct polly_remark remark,
                                   LLVMBasicBlockRef nest,
                                   LLVMValueRef culprit);

/* Adds `lead` and `value` to the text. */
void polly_message_say(struct polly_message *message, const char *lead,
                       const char *key, const char *value);

/* These add to the optimization record alone, unless the value is NULL or 0. */
void polly_message_record(struct polly_message *message, const char *key,
                          const char *value);
void polly_message_count(struct polly_message *message, const char *key,
                         long value);

const char *polly_message_line(const struct polly_message *message);

/* Says nothing if the same has been said of another copy of the nest. */
void polly_message_send(struct polly_message *message);

/* The function as its source spells it. */
const char *polly_function_title(struct polly_arena *arena,
                                 LLVMValueRef function);

/* Is `loop` strictly inside `outer`? Both are headers. */
bool polly_encloses(struct polly_host *host, LLVMBasicBlockRef outer,
                    LLVMBasicBlockRef loop);

#endif
