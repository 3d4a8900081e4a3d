/* What ties a model to the IR that it was made from. */
#ifndef POLLY_ORIGIN_H
#define POLLY_ORIGIN_H
#include "polly/Arena.h"
#include <llvm-c/Core.h>

struct polly_origin {
  /* By origin index. An invariant that the check computes is stood for by some
   * value of its type. */
  POLLY_LIST(LLVMValueRef) values;
  /* What the check must establish, and what the commit must reconnect. */
  struct polly_model *model;
};

#endif
