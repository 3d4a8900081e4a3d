/* Finding and modelling the loop nests of a function. The IR is only read. */
#ifndef POLLY_DETECT_H
#define POLLY_DETECT_H
#include "polly/Names.h"
#include "polly/Origin.h"
#include "polly/Scop.h"

struct polly_host;

struct polly_detect_settings {
  bool force;           /* also model what is too simple to gain */
  bool use_llvm_names;  /* name statements and arrays after IR values */
  bool ignore_aliasing; /* take distinct base pointers to be disjoint */
  unsigned long quota;  /* isl operations per attempt; 0: no limit */
  struct polly_sources *sources; /* for the names in refusals; may be NULL */
};

/* A run of sibling loop nests, entered through `entry` and left to `exit`. */
struct polly_region {
  struct polly_scop *scop;
  struct polly_origin *origin;
  LLVMBasicBlockRef entry, exit;
  LLVMValueRef first,
      last; /* instructions that locate its ends in the source */
};

struct polly_refusal {
  LLVMValueRef location;  /* an instruction */
  const char *name;       /* Polly's name for the remark: "NonAffineAccess" */
  const char *reason;     /* a clause, with no capital and no full stop */
  const char *hint;       /* likewise: the change that would help, or NULL */
  LLVMBasicBlockRef nest; /* the header of the loop that was tried */
};

struct polly_detection {
  POLLY_LIST(struct polly_region) regions; /* no two share a loop */
  POLLY_LIST(struct polly_refusal) refusals;
};

/* All results live in `arena`, and share one isl context. */
struct polly_detection
polly_detect(struct polly_host *host, LLVMValueRef function,
             struct polly_arena *arena,
             const struct polly_detect_settings *settings);

#endif
