#include "Words.h"
#include <err.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Ends a cycle of response files, which the compiler then reports. */
enum { MOST_RESPONSE_FILES = 256 };

char *polly_word(const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *word;
  if (vasprintf(&word, format, values) < 0)
    err(EXIT_FAILURE, NULL);
  va_end(values);
  return word;
}

void polly_words_add(polly_words *words, const char *word) {
  words->at = reallocarray(words->at, words->count + 2, sizeof *words->at);
  if (!words->at)
    err(EXIT_FAILURE, NULL);
  words->at[words->count++] = word;
  words->at[words->count] = NULL;
}

void polly_words_add_all(polly_words *words, polly_words more) {
  for (int i = 0; i < more.count; i++)
    polly_words_add(words, more.at[i]);
}

/* A pipe can be read only once, so it is left to the compiler. */
static char *read_regular_file(const char *path) {
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode))
    return NULL;
  FILE *file = fopen(path, "r");
  if (!file)
    return NULL;
  char *text = NULL;
  size_t size = 0;
  if (getdelim(&text, &size, '\0', file) < 0) {
    free(text);
    text = NULL;
  }
  fclose(file);
  return text;
}

/* Takes the next word off `*text`, in place. As in clang, a backslash escapes
 * the next character, also between quotes of either kind. */
static char *take_word(char **text) {
  const char *blanks = " \t\r\n";
  char *word = *text + strspn(*text, blanks), *from = word, *to = word;
  if (!*word)
    return NULL;
  for (char quote = 0; *from && (quote || !strchr(blanks, *from)); from++) {
    if (*from == '\\' && from[1])
      *to++ = *++from;
    else if (*from == quote)
      quote = 0;
    else if (!quote && (*from == '"' || *from == '\''))
      quote = *from;
    else
      *to++ = *from;
  }
  *text = *from ? from + 1 : from;
  *to = '\0';
  return word;
}

static void expand(polly_words *words, const char *word, int *files_left) {
  bool is_file = word[0] == '@' && (*files_left)-- > 0;
  char *text = is_file ? read_regular_file(word + 1) : NULL;
  if (!text) {
    polly_words_add(words, word);
    return;
  }
  char *rest = text;
  for (const char *inner; (inner = take_word(&rest));)
    expand(words, polly_word("%s", inner), files_left);
  free(text);
}

void polly_words_expand(polly_words *words, const char *word) {
  int files_left = MOST_RESPONSE_FILES;
  expand(words, word, &files_left);
}
