/* Finding and modelling the loop nests of a function. The IR is only read. */
#ifndef POLLY_DETECT_H
#define POLLY_DETECT_H
#include "polly/Names.h"
#include "polly/Origin.h"
#include "polly/Scop.h"

struct polly_host;

/* Loops to model again, once a region has been dealt with. */
struct polly_sequel {
  LLVMBasicBlockRef header;
  int nests; /* from that one on; 0 for only the loops inside it */
  int version;
};
typedef POLLY_LIST(struct polly_sequel) polly_sequel_list;

/* A loop whose calls are followed by copies of their bodies. */
struct polly_opening {
  LLVMBasicBlockRef loop;
  struct polly_table idle;  /* the stores that only pass arguments */
  struct polly_table calls; /* from the rest of a call's block to that call */
};

struct polly_detect_settings {
  bool force;                /* also model what is too simple to gain */
  bool use_llvm_names;       /* name statements and arrays after IR values */
  bool ignore_aliasing;      /* take distinct base pointers to be disjoint */
  bool fuses;                /* the target rounds a product and a sum as one */
  bool makes_versions;       /* for the likely values of strides */
  polly_sequel_list sequels; /* if there are any, nothing else is modelled */
  struct polly_opening opening;  /* likewise, if it has a loop */
  unsigned long quota;           /* isl operations per attempt; 0: no limit */
  struct polly_sources *sources; /* for the names in refusals; may be NULL */
};

/* A run of sibling loop nests, entered through `entry` and left to `exit`. */
struct polly_region {
  struct polly_scop *scop;
  struct polly_origin *origin;
  LLVMBasicBlockRef entry, exit;
  LLVMValueRef first,
      last; /* instructions that locate its ends in the source */
  /* What to model if it proves too complex, and what for other strides. */
  polly_sequel_list parts, versions;
  bool is_irregular; /* its parts may gain even if the whole does not */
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
