/* What the way a function is built forbids, whatever its loops compute. */
#ifndef POLLY_ANALYSIS_ALLOWED_H
#define POLLY_ANALYSIS_ALLOWED_H
#include "Graph.h"
#include "polly/Detect.h"

/* A refusal with no name if there is no objection. One that has a name holds
 * for the inner loops too. `force` overrules those that are not about results.
 */
struct polly_refusal polly_objection(const struct graph *graph,
                                     const struct loop *nest, bool force);

#endif
