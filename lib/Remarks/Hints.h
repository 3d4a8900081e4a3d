/* The change to the source that would most likely lift a refusal. */
#ifndef POLLY_REMARKS_HINTS_H
#define POLLY_REMARKS_HINTS_H
#include "polly/Detect.h"

/* For a refusal that brings no hint of its own. NULL if nothing would help. */
const char *polly_usual_hint(struct polly_host *host,
                             const struct polly_refusal *refusal);

#endif
