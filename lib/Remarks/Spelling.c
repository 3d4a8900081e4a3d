#include "Spelling.h"
#include "polly/Debug.h"
#include "polly/Source.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

struct polly_sources *polly_sources_create(struct polly_arena *arena) {
  struct polly_sources *sources = POLLY_NEW(arena, struct polly_sources, 1);
  sources->arena = arena;
  return sources;
}

static const char *line_at(struct polly_sources *sources,
                           LLVMMetadataRef location) {
  struct polly_arena *arena = sources->arena;
  struct polly_file file = polly_file_of(location);
  LLVMMetadataRef key = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
  struct polly_source *source = polly_table_get(&sources->files, key);
  if (key && !source) {
    source = POLLY_NEW(arena, struct polly_source, 1);
    *source = polly_source_read(
        arena,
        *file.name == '/' || !*file.directory
            ? file.name
            : polly_arena_printf(arena, "%s/%s", file.directory, file.name));
    polly_table_put(arena, &sources->files, key, source);
  }
  return source ? polly_source_line(source, LLVMDILocationGetLine(location))
                : NULL;
}

/* Bytes past ASCII belong to letters of other scripts. */
static bool is_letter(char c) { return (c & 128) || isalnum(c) || c == '_'; }

static const char *name_end(const char *text) {
  while (is_letter(*text))
    text++;
  return text;
}

static const char *name_start(const char *line, const char *end) {
  while (end > line && is_letter(end[-1]))
    end--;
  return end;
}

static const char *after_spaces(const char *text) {
  return text + strspn(text, " \t");
}

static const char *copy(struct polly_sources *sources, const char *start,
                        const char *end) {
  return start < end && !isdigit(*start & 127)
             ? polly_arena_printf(sources->arena, "%.*s", (int)(end - start),
                                  start)
             : NULL;
}

/* Where the `a.` or `a->` before `member` begins, or NULL if there is none. */
static const char *owner_start(const char *line, const char *member) {
  const char *end = member;
  if (member - line > 1 && member[-1] == '.')
    end -= 1;
  else if (member - line > 2 && !strncmp(member - 2, "->", 2))
    end -= 2;
  return end < member && name_start(line, end) < end ? name_start(line, end)
                                                     : NULL;
}

struct cursor {
  const char *line, *at; /* NULL unless the column can be trusted */
};

static struct cursor cursor_at(struct polly_sources *sources,
                               LLVMMetadataRef location) {
  const char *line = location && polly_debug_is_from_clang(location)
                         ? line_at(sources, location)
                         : NULL;
  size_t column = line ? LLVMDILocationGetColumn(location) : 0;
  return column && strnlen(line, column) == column
             ? (struct cursor){line, line + column - 1}
             : (struct cursor){0};
}

static const char *name_before(struct polly_sources *sources, const char *line,
                               const char *end) {
  while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
    end--;
  return copy(sources, name_start(line, end), end);
}

/* Unlike A(i, j), a macro such as AT(a, i, j) is no name for an array. */
static bool is_macro_call(const char *start, const char *end) {
  return end - start > 1 && *after_spaces(end) == '(' &&
         start + strspn(start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == end;
}

struct polly_spelling polly_spelling_at(struct polly_sources *sources,
                                        LLVMMetadataRef location) {
  struct cursor cursor = cursor_at(sources, location);
  if (!cursor.at)
    return (struct polly_spelling){0};
  const char *line = cursor.line, *start = cursor.at, *end = name_end(start);
  if (name_start(line, start) != start || !copy(sources, start, end) ||
      is_macro_call(start, end))
    return (struct polly_spelling){0};
  /* A call of an operator points at the start of `a.b[i]`, not at `b`. */
  while (*end == '.' || !strncmp(end, "->", 2)) {
    const char *member = end + 1 + (*end == '-');
    if (!is_letter(*member))
      break;
    start = member;
    end = name_end(member);
  }
  const char *first = start;
  while (owner_start(line, first))
    first = owner_start(line, first);
  return (struct polly_spelling){
      copy(sources, start, end), copy(sources, first, end),
      first < start ? copy(sources, first, start - 1 - (start[-1] == '>'))
                    : NULL,
      *after_spaces(end)};
}

const char *polly_updated_at(struct polly_sources *sources,
                             LLVMMetadataRef location) {
  struct cursor cursor = cursor_at(sources, location);
  if (!cursor.at || !strchr("+-*/", *cursor.at) ||
      (cursor.at[1] != '=' && cursor.at[1] != *cursor.at))
    return NULL;
  const char *after = cursor.at[1] == '=' ? NULL
                                          : copy(sources, cursor.at + 2,
                                                 name_end(cursor.at + 2));
  return after ? after : name_before(sources, cursor.line, cursor.at);
}

const char *polly_counter_at(struct polly_sources *sources,
                             LLVMMetadataRef location) {
  const char *line = location ? line_at(sources, location) : NULL;
  if (!line)
    return NULL;
  size_t column = LLVMDILocationGetColumn(location);
  const char *at = after_spaces(line + strnlen(line, column ? column - 1 : 0));
  bool is_do = !polly_debug_is_from_clang(location) && name_end(at) == at + 2 &&
               !strncasecmp(at, "do", 2);
  if (!is_do && (name_end(at) != at + 3 || strncmp(at, "for", 3) != 0))
    return NULL;
  at += strcspn(at, "=:{;");
  while (!strncmp(at, "::", 2))
    at += 2 + strcspn(at + 2, "=:{;");
  return *at && *at != ';' ? name_before(sources, line, at) : NULL;
}
