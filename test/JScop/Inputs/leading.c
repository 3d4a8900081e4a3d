#include <stdio.h>

int A[20 * 40];

void number(long n, long stride, int *block) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < 30; j++)
      block[i * stride + j] = 100 * i + j;
  goto done;
done:;
}

__attribute__((optnone, noinline)) int main(void) {
  number(19, 37, A);
  for (int i = 0; i < 20 * 40; i++)
    printf("%d\n", A[i]);
}
