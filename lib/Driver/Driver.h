/* What the parts of the driver share. */
#ifndef POLLY_DRIVER_DRIVER_H
#define POLLY_DRIVER_DRIVER_H
#include "polly/Detect.h"
#include "polly/Host.h"
#include "polly/JScop.h"
#include "polly/Options.h"
#include "polly/Pipeline.h"
#include "polly/Plan.h"
#include "polly/Remarks.h"
#include "polly/View.h"

/* One region on its way through the steps. */
struct polly_job {
  struct polly_host *host;
  const struct polly_region *region;
  const struct polly_target *target;
  bool bare;      /* as in polly_pipeline */
  bool replaying; /* an earlier pass has already reported on this step */
  bool failed;    /* there was an error: nothing more happens */

  struct polly_imported imported; /* with no order until there was an import */
  bool wants_optimizer;

  /* Computed on demand, and dropped when the model changes. */
  struct polly_findings {
    bool has_dependences, has_plan;
    const struct polly_dependences *dependences;
    const struct polly_plan *plan;
    struct polly_obstacle why_no_plan;
  } known;
};

/* The quota that a -polly-*-computeout flag stands for. Build files often say
 * 0, for no limit, but no compilation may hang. */
static inline unsigned long polly_quota(int flag) {
  return flag ? (unsigned long)flag : 20000000;
}

/* Run.c: may any pipeline work on this function? */
bool polly_is_candidate(LLVMValueRef function);

/* Job.c. The first two return NULL if there is none to be had. */
const struct polly_dependences *polly_job_dependences(struct polly_job *job);
const struct polly_plan *polly_job_plan(struct polly_job *job);
bool polly_job_is_optimized(const struct polly_job *job);
/* The order that the region would run in now, over the shown instances. */
isl_schedule *polly_job_order(struct polly_job *job);
void polly_job_step(struct polly_job *job, enum polly_step step);
void polly_job_remark(const struct polly_job *job, enum polly_remark_kind kind,
                      const char *pass, const char *name, const char *text);

/* Buffers.c: storage for the arrays that an import added. Reserve it before the
 * commit, and settle it after; `made` is NULL if the commit failed. */
void polly_job_reserve_buffers(const struct polly_job *job);
void polly_job_settle_buffers(const struct polly_job *job, LLVMValueRef made);

/* Files.c */
void polly_job_import(struct polly_job *job);
void polly_job_export(struct polly_job *job);
/* Writes the IR that -polly-dump-before or -polly-dump-after asks for. */
void polly_dump(struct polly_host *host, struct polly_arena *arena, bool after);
void polly_write_file(struct polly_host *host, struct polly_arena *arena,
                      const char *path, const char *text);

/* Output.c */
void polly_job_print(struct polly_job *job, enum polly_step step);
void polly_job_announce(const struct polly_job *job);
void polly_print_detection(struct polly_host *host, struct polly_arena *arena,
                           const struct polly_detection *detection, bool bare);

/* Bounds.c */
struct polly_bounds {
  LLVMBasicBlockRef entry, exit;
};
struct polly_bounds polly_region_bounds(const struct polly_region *region);

/* SizeParameters.c: did the scop gain a parameter? */
bool polly_add_size_parameters(const struct polly_region *region);

/* Dot.c */
void polly_draw_detection(struct polly_host *host, struct polly_arena *arena,
                          const struct polly_detection *detection,
                          enum polly_step step);

/* View.c. With `as_polly`, arrays of constant shape are flat unless Polly would
 * find their shape too. */
struct polly_view polly_view_region(const struct polly_region *region,
                                    bool as_polly);

/* Words.c: LLVM's words for things, in `arena`. */
const char *polly_message_text(struct polly_arena *arena, char *message);
const char *polly_operand_text(struct polly_arena *arena, LLVMValueRef value);
/* As an operand, but with no sigil if the block has a name. */
const char *polly_block_text(struct polly_arena *arena,
                             LLVMBasicBlockRef block);
const char *polly_symbol(LLVMValueRef value);
/* The value's name in letters that isl reads; NULL unless it has a name and
 * -polly-use-llvm-names is on. */
const char *polly_value_identifier(struct polly_arena *arena,
                                   LLVMValueRef value);
const char *polly_number_text(struct polly_arena *arena,
                              const struct polly_origin *origin,
                              polly_poly number);

struct polly_lines {
  const char *file; /* NULL without debug information */
  unsigned first, last;
};
struct polly_lines polly_region_lines(const struct polly_region *region);

#endif
