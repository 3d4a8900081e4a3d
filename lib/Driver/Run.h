/* One pipeline on one function. */
#ifndef POLLY_DRIVER_RUN_H
#define POLLY_DRIVER_RUN_H
#include "Driver.h"

struct run {
  const struct polly_pipeline *pipeline;
  struct polly_host *host;
  struct polly_arena *arena;
  struct polly_reporter reporter;
  struct polly_detection detection;
  struct polly_target target;
  POLLY_LIST(struct polly_job) jobs;
  polly_sequel_list sequels; /* for the next round */
  int rounds_left;
};

/* Generate.c: commits each job that has a plan. Did the IR change? */
bool polly_generate_code(struct run *run);

#endif
