/* Telling the user what became of each nest. */
#ifndef POLLY_REMARKS_H
#define POLLY_REMARKS_H
#include "polly/Host.h"
#include "polly/Topic.h"

/* Will a remark, a record or the program itself show names? */
bool polly_wants_names(LLVMModuleRef module);

/* Speaks of the nests of one function. */
struct polly_reporter {
  struct polly_host *host;
  struct polly_arena *arena;
  struct polly_sources *sources; /* NULL if nobody listens */
  bool is_expected;              /* the function is marked to be optimized */
  /* If so, the reason that concerns its innermost nest, and where it lies. */
  const char *excuse;
  LLVMMetadataRef excuse_location;
};
struct polly_reporter polly_reporter(struct polly_host *host,
                                     struct polly_arena *arena);

/* Before any commit: one remark for each refusal. */
void polly_report_refusals(struct polly_reporter *reporter,
                           const struct polly_detection *detection);

/* These make one remark for each nest of the region. With `is_outer`, the nests
 * inside will get their own. */
void polly_report_declined(struct polly_reporter *reporter, const char *pass,
                           const struct polly_region *region,
                           struct polly_refusal refusal, bool is_outer);
void polly_report_optimized(struct polly_reporter *reporter,
                            const struct polly_region *region,
                            const struct polly_plan *plan,
                            polly_topic_list topics);

/* The warning for a marked function of which no nest was optimized. */
void polly_report_disappointment(const struct polly_reporter *reporter);

/* "FILE:LINE: FUNCTION". Without lines, `number` tells regions apart. */
const char *polly_region_title(const struct polly_region *region, int number);

/* A remark of one piece, at an instruction or at a loop's header. */
void polly_report_text(struct polly_host *host, struct polly_arena *arena,
                       struct polly_remark remark, LLVMValueRef at,
                       const char *text);

#endif
