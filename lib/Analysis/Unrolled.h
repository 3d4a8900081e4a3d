#ifndef POLLY_ANALYSIS_UNROLLED_H
#define POLLY_ANALYSIS_UNROLLED_H
#include "polly/Analyses.h"

/* Is the innermost loop at `header` worth a model of its own? */
bool polly_seems_unrolled(struct polly_host *host, LLVMBasicBlockRef header);

#endif
