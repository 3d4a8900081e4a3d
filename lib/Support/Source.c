#include "polly/Source.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

char *polly_read_file(struct polly_arena *arena, const char *path,
                      size_t *length) {
  struct stat status;
  if (stat(path, &status) != 0)
    return NULL;
  errno = EINVAL; /* reading a pipe might never end */
  FILE *file = S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
  if (!file)
    return NULL;
  char *bytes = polly_arena_alloc(arena, (size_t)status.st_size + 1);
  *length = fread(bytes, 1, (size_t)status.st_size, file);
  fclose(file);
  return bytes;
}

struct polly_source polly_source_read(struct polly_arena *arena,
                                      const char *path) {
  struct polly_source source = {0};
  size_t length = 0;
  char *text = polly_read_file(arena, path, &length);
  for (size_t start = 0; start < length;) {
    size_t end = start + strcspn(text + start, "\r\n");
    while (end < length && !text[end]) /* a zero byte ends no line */
      end += 1 + strcspn(text + end + 1, "\r\n");
    POLLY_PUSH(arena, source.lines, text + start);
    start = end + 1 + (text[end] == '\r' && text[end + 1] == '\n');
    text[end] = '\0';
  }
  return source;
}

const char *polly_source_line(const struct polly_source *source,
                              unsigned line) {
  return 1 <= line && line <= (unsigned)source->lines.count
             ? source->lines.at[line - 1]
             : NULL;
}
