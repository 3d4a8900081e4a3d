/* The front of a JPEG encoder: level shift, an 8 x 8 cosine transform and
 * quantization of every block. */
#include "harness.h"
#include <math.h>

static float basis[8][8];

static void forward_dct(float block[8][8]) {
  float rows[8][8];
  for (int y = 0; y < 8; y++)
    for (int u = 0; u < 8; u++) {
      float sum = 0;
      for (int x = 0; x < 8; x++)
        sum += block[y][x] * basis[u][x];
      rows[y][u] = sum;
    }
  for (int v = 0; v < 8; v++)
    for (int u = 0; u < 8; u++) {
      float sum = 0;
      for (int y = 0; y < 8; y++)
        sum += rows[y][u] * basis[v][y];
      block[v][u] = sum;
    }
}

KERNEL void encode_plane(const unsigned char *pixels, unsigned width,
                         unsigned height, const unsigned char quant[64],
                         short *coefficients) {
  unsigned across = width / 8, down = height / 8;
  for (unsigned by = 0; by < down; by++)
    for (unsigned bx = 0; bx < across; bx++) {
      float block[8][8];
      for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
          block[y][x] = pixels[(by * 8 + y) * width + bx * 8 + x] - 128.0f;
      forward_dct(block);
      short *out = coefficients + (by * across + bx) * 64;
      for (int i = 0; i < 64; i++) {
        float level = block[i / 8][i % 8] / quant[i];
        out[i] = (short)(level < 0 ? level - 0.5f : level + 0.5f);
      }
    }
}

int main(int argc, char **argv) {
  unsigned width = pick_size(argc, argv, 64, 1003, 3840);
  unsigned height = pick_size(argc, argv, 32, 757, 2160);
  int frames = pick_size(argc, argv, 6000, 31, 30);
  size_t count = (size_t)width * height;
  unsigned char *pixels = allocate(count, 1), quant[64];
  short *coefficients = allocate(count, sizeof *coefficients);
  for (size_t i = 0; i < count; i++)
    pixels[i] = random_u32() >> 24;
  for (int u = 0; u < 8; u++)
    for (int x = 0; x < 8; x++) {
      basis[u][x] = (u ? 0.5 : sqrt(0.125)) * cos((2 * x + 1) * u * M_PI / 16);
      quant[u * 8 + x] = 8 + 5 * (u + x);
    }

  double start = now();
  for (int frame = 0; frame < frames; frame++)
    encode_plane(pixels, width, height, quant, coefficients);
  report_time(now() - start);

  report_hash(coefficients, count * sizeof *coefficients);
  free(pixels);
  free(coefficients);
  return 0;
}
