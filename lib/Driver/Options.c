/* Reading the values of flags. */
#include "polly/Options.h"
#include "polly/Isl.h"
#include <errno.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool read_bool(const char *text, bool *value) {
  *value = !*text || !strcmp(text, "1") || !strcasecmp(text, "true");
  return *value || !strcmp(text, "0") || !strcasecmp(text, "false");
}

static bool read_integer(const char *text, long least, int *value) {
  char *end = NULL;
  errno = 0;
  long number = strtol(text, &end, 0);
  *value = (int)number;
  return *text && !*end && !errno && least <= number && number <= INT_MAX;
}

static bool read_choice(const char *choices, const char *text, int *index) {
  for (*index = 0; *choices; ++*index) {
    size_t length = strcspn(choices, ",");
    if (length == strlen(text) && !strncmp(choices, text, length))
      return true;
    choices += length + (choices[length] == ',');
  }
  return false;
}

static bool compile(regex_t *regex, const char *pattern) {
  return regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB) == 0;
}

static bool is_pattern(const char *text) {
  regex_t regex;
  if (!compile(&regex, text))
    return false;
  regfree(&regex);
  return true;
}

bool polly_patterns_match(const struct polly_words *patterns,
                          const char *text) {
  bool matched = false;
  regex_t regex;
  for (int i = 0; i < patterns->count && !matched; i++)
    if (compile(&regex, patterns->at[i])) {
      matched = regexec(&regex, text, 0, NULL, 0) == 0;
      regfree(&regex);
    }
  return matched;
}

static bool is_parameter_set(const char *text) {
  struct polly_arena *arena = polly_arena_create();
  isl_set *set =
      POLLY_KEEP(arena, isl_set_read_from_str(polly_isl_context(arena), text));
  bool valid = isl_set_is_params(set) == isl_bool_true;
  polly_arena_destroy(arena);
  return valid;
}

static void append(struct polly_words *words, const char *word) {
  char **longer = realloc(words->at, (words->count + 1) * sizeof(char *));
  if (!longer)
    abort();
  words->at = longer;
  words->at[words->count++] = strdup(word);
}

/* Stores one value, or one item of a list, if it is valid. */
static bool store(const struct polly_flag *flag, const char *text) {
  union {
    bool on;
    int number;
  } unused;
  void *scalar = flag->field ? flag->field : &unused;
  bool valid = true;
  switch (flag->kind) {
  case POLLY_FLAG_BOOL:
    return read_bool(text, scalar);
  case POLLY_FLAG_INTEGER:
    return read_integer(text, INT_MIN, scalar);
  case POLLY_FLAG_COUNT:
    return read_integer(text, 0, scalar);
  case POLLY_FLAG_SIZE:
    return read_integer(text, 1, scalar);
  case POLLY_FLAG_CHOICE:
    return read_choice(flag->choices, text, scalar);
  case POLLY_FLAG_SET:
  case POLLY_FLAG_TEXT:
    valid = flag->kind == POLLY_FLAG_TEXT || is_parameter_set(text);
    if (valid && flag->field) {
      free(*(char **)flag->field);
      *(char **)flag->field = strdup(text);
    }
    return valid;
  case POLLY_FLAG_SIZES:
    valid = read_integer(text, 1, &unused.number);
    break;
  case POLLY_FLAG_PATTERNS:
    valid = is_pattern(text);
    break;
  case POLLY_FLAG_TEXTS:
    break;
  }
  if (valid && flag->field)
    append(flag->field, text);
  return valid;
}

static const struct {
  const char *name, *expected;
} kinds[] = {
    [POLLY_FLAG_BOOL] = {"bool", "true, false, 1 or 0"},
    [POLLY_FLAG_INTEGER] = {"int", "a 32-bit integer"},
    [POLLY_FLAG_COUNT] = {"count", "a 32-bit integer of at least 0"},
    [POLLY_FLAG_SIZE] = {"size", "a 32-bit integer of at least 1"},
    [POLLY_FLAG_CHOICE] = {"choice", "one of "},
    [POLLY_FLAG_TEXT] = {"text", "text"},
    [POLLY_FLAG_SET] = {"set", "a set of parameters like [n] -> { : n > 0 }"},
    [POLLY_FLAG_TEXTS] = {"text", "text"},
    [POLLY_FLAG_SIZES] = {"size,...", "a 32-bit integer of at least 1"},
    [POLLY_FLAG_PATTERNS] = {"regex,...", "an extended regular expression"},
};

char *polly_flag_set(const struct polly_flag *flag, const char *value) {
  if (store(flag, value))
    return NULL;
  char *problem = NULL;
  if (asprintf(&problem, "'%s' is not %s%s", value, kinds[flag->kind].expected,
               flag->choices ? flag->choices : "") < 0)
    abort();
  return problem;
}

const char *polly_flag_value_name(const struct polly_flag *flag) {
  return flag->choices ? flag->choices : kinds[flag->kind].name;
}
