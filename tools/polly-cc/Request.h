/* The little that we need to know of a compiler's command line. */
#ifndef POLLY_CC_REQUEST_H
#define POLLY_CC_REQUEST_H
#include "Words.h"
#include <stdbool.h>

typedef struct {
  polly_words polly_flags; /* the FLAG of each `-mllvm FLAG` that is ours */
  polly_words others;
  bool asks_version;
  /* Certainly, if it links at all: bitcode, with the compiler's own lld. */
  bool optimizes_in_lld;
} polly_request;

polly_request polly_request_read(polly_words words);

#endif
