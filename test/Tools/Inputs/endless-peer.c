/* Never ends when gcc builds it. */
#include <stdio.h>
#include <unistd.h>

int main(void) {
#ifndef __clang__
  pause();
#endif
  puts("time 2");
  return 0;
}
