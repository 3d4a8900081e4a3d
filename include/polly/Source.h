/* A source file as its compiler counts lines. */
#ifndef POLLY_SOURCE_H
#define POLLY_SOURCE_H
#include "polly/Arena.h"

/* All the bytes of a regular file and then a zero; NULL, with errno set, if it
 * cannot be read. */
char *polly_read_file(struct polly_arena *arena, const char *path,
                      size_t *length);

struct polly_source {
  POLLY_LIST(const char *) lines; /* without their ends: LF, CR LF or CR */
};

/* With no lines if the file cannot be read. */
struct polly_source polly_source_read(struct polly_arena *arena,
                                      const char *path);

/* Lines count from 1. NULL if there is no such line. */
const char *polly_source_line(const struct polly_source *source, unsigned line);

#endif
