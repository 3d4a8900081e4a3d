/* Lists of command-line words. They live until the process ends or execs. */
#ifndef POLLY_CC_WORDS_H
#define POLLY_CC_WORDS_H

typedef struct {
  const char **at; /* once added to, it ends in NULL, like argv */
  int count;
} polly_words;

/* Like printf, into a new string. */
__attribute__((format(printf, 1, 2))) char *polly_word(const char *format, ...);

void polly_words_add(polly_words *words, const char *word);
void polly_words_add_all(polly_words *words, polly_words more);

/* Adds `word` as the compiler will read it: @FILE stands for the words in that
 * response file. */
void polly_words_expand(polly_words *words, const char *word);

#endif
