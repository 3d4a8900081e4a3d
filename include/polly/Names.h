/* What the user's source calls loops, arrays and sizes. Loops go by their
 * headers. Each function returns NULL if it finds no name, and at once if
 * `sources` is NULL, which means that nobody will read the answer. */
#ifndef POLLY_NAMES_H
#define POLLY_NAMES_H
#include "polly/Arena.h"
#include <llvm-c/Core.h>

/* The files that have been read. They and all names live in its arena. */
struct polly_sources;
struct polly_sources *polly_sources_create(struct polly_arena *arena);

/* After its counter. */
const char *polly_name_loop(struct polly_sources *sources,
                            LLVMBasicBlockRef loop);

/* The array that `pointer` points into, as `nest` refers to it. */
const char *polly_name_array(struct polly_sources *sources,
                             LLVMBasicBlockRef nest, LLVMValueRef pointer);

/* The variable that holds `value`. */
const char *polly_name_variable(struct polly_sources *sources,
                                LLVMBasicBlockRef nest, LLVMValueRef value);

/* The same, or else an expression for it: `m->rows`, `v.size()`, `(n - 1)`. */
const char *polly_name_number(struct polly_sources *sources,
                              LLVMBasicBlockRef nest, LLVMValueRef value);

#endif
