/* Reading names from the source text that a location points at. */
#ifndef POLLY_REMARKS_SPELLING_H
#define POLLY_REMARKS_SPELLING_H
#include "Place.h"
#include "polly/Names.h"
#include "polly/Table.h"

struct polly_sources {
  struct polly_arena *arena;
  struct polly_table files;
};

/* A name, as `rows` in `m->rows`. All is NULL or 0 if there is none. */
struct polly_spelling {
  const char *name;
  const char *whole; /* `m->rows` */
  const char *owner; /* `m`, or NULL */
  char next;         /* after any spaces */
};
struct polly_spelling polly_spelling_at(struct polly_sources *sources,
                                        LLVMMetadataRef location);

/* The name before or after the `++`, `+=` or the like at `location`. */
const char *polly_updated_at(struct polly_sources *sources,
                             LLVMMetadataRef location);

/* What the `for` or Fortran `do` at `location` counts with, or NULL. */
const char *polly_counter_at(struct polly_sources *sources,
                             LLVMMetadataRef location);

#endif
