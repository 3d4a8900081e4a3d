/* A fully connected layer of a neural network, written the obvious way. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void layer(int batch, int inputs, int outputs, const float *x,
           const float *weights, const float *bias, float *y) {
  for (int b = 0; b < batch; b++)
    for (int o = 0; o < outputs; o++) {
      float sum = bias[o];
      for (int i = 0; i < inputs; i++)
        sum += x[b * inputs + i] * weights[o * inputs + i];
      y[b * outputs + o] = sum > 0 ? sum : 0;
    }
}

static float *sawtooth(int count, int period) {
  float *values = calloc(count, sizeof *values);
  if (!values) {
    perror("calloc");
    exit(1);
  }
  for (int i = 0; i < count; i++)
    values[i] = (float)(i % period) / (float)period - 0.5f;
  return values;
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
  if (size < 1 || size > 10000) {
    fprintf(stderr, "usage: %s [SIZE, from 1 to 10000]\n", argv[0]);
    return 2;
  }
  int n = (int)size;
  float *x = sawtooth(n * n, 101), *weights = sawtooth(n * n, 103);
  float *bias = sawtooth(n, 7), *y = sawtooth(n * n, 1);

  clock_t start = clock();
  layer(n, n, n, x, weights, bias, y);
  fprintf(stderr, "time %f\n", (double)(clock() - start) / CLOCKS_PER_SEC);

  /* A checksum that changes with any bit of the result. */
  unsigned checksum = 0;
  for (size_t i = 0; i < sizeof *y * n * n; i++)
    checksum = checksum * 31 + ((unsigned char *)y)[i];
  printf("checksum %08x\n", checksum);

  free(x);
  free(weights);
  free(bias);
  free(y);
  return 0;
}
