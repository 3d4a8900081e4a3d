/* Finding the source files that records name, and reading each once. */
#include "Report.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEXT(...) polly_arena_printf(report->arena, __VA_ARGS__)

/* NULL if there is no such file or folder. */
static char *real_path(struct report *report, const char *path) {
  return polly_arena_defer(report->arena, free, realpath(path, NULL));
}

/* The build may have been moved, or have hidden its folder with a prefix map.
 * A relative name then starts from the record's folder or one above it. */
static const char *locate(struct report *report, const char *record,
                          const char *directory, const char *name) {
  if (*name == '/')
    return real_path(report, name);
  const char *path = *directory == '/'
                         ? real_path(report, TEXT("%s/%s", directory, name))
                         : NULL;
  char *folder = path ? NULL : real_path(report, record);
  for (char *slash; !path && folder && (slash = strrchr(folder, '/'));) {
    *slash = '\0';
    path = real_path(report, TEXT("%s/%s", folder, name));
  }
  return path ? path : real_path(report, name);
}

static const char *from_here(struct report *report, const char *path) {
  const char *here = real_path(report, ".");
  size_t length = here ? strlen(here) : 0;
  return here && !strncmp(path, here, length) && path[length] == '/'
             ? path + length + 1
             : path;
}

struct known_file {
  const char *key;
  const struct file *file;
};

static int compare_entries(const void *a, const void *b) {
  return strcmp(((const struct known_file *)a)->key,
                ((const struct known_file *)b)->key);
}

static const struct file **slot_for(struct report *report, const char *key) {
  struct known_file *fresh = POLLY_NEW(report->arena, struct known_file, 1);
  fresh->key = key;
  struct known_file **found = tsearch(fresh, &report->files, compare_entries);
  if (!found)
    abort();
  return &(*found)->file;
}

static const struct file *read_file(struct report *report, const char *path,
                                    const char *name) {
  struct file *file = POLLY_NEW(report->arena, struct file, 1);
  struct stat status;
  file->name = path ? from_here(report, path) : name;
  if (path && stat(path, &status) == 0) {
    file->source = polly_source_read(report->arena, path);
    file->changed = status.st_mtime;
  }
  file->is_missing = !file->source.lines.count;
  if (file->is_missing)
    report_problem(report,
                   TEXT("cannot read the source file '%s'", file->name));
  return file;
}

/* A file is known by each way that records spell it, and by its real path. */
const struct file *report_find_file(struct report *report, const char *record,
                                    const char *directory, const char *name) {
  const struct file **spelled =
      slot_for(report, TEXT("%s\n%s\n%s", record, directory, name));
  if (*spelled)
    return *spelled;
  const char *path = locate(report, record, directory, name);
  const struct file **real =
      slot_for(report, path ? path : TEXT("%s\n%s", directory, name));
  if (!*real)
    *real = read_file(report, path, name);
  return *spelled = *real;
}
