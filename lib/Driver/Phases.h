/* Pipelines that are given as a set of phases in a fixed order. */
#ifndef POLLY_DRIVER_PHASES_H
#define POLLY_DRIVER_PHASES_H
#include "polly/Pipeline.h"
#include <stdio.h>

#define POLLY_REFUSE(parsed, ...)                                              \
  snprintf((parsed)->error, sizeof((parsed)->error), __VA_ARGS__)

/* Reads a name for which polly_is_phase_list holds. */
void polly_phases_parse(struct polly_parsed *parsed, const char *name);

#endif
