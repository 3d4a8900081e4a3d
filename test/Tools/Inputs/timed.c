/* Claims to take SECONDS and to compute ANSWER, which a test can define anew
 * for one build. With an argument, it exits with a failure. */
#include <stdio.h>

#ifndef SECONDS
#define SECONDS 3.0
#endif
#ifndef ANSWER
#define ANSWER 42
#endif

int main(int argc, char **argv) {
  (void)argv;
  fprintf(stderr, "time %f\n", SECONDS);
  printf("answer %d\n", ANSWER);
  return argc > 1;
}
