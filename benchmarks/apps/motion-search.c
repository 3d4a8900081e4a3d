/* A video encoder's full search: for each macroblock, the displacement within
 * the frame that has the least sum of absolute differences. */
#include "harness.h"
#include <limits.h>

#define MB 16
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct {
  uint8_t *luma;
  int width, height, stride;
} frame_t;

typedef struct {
  int16_t x, y;
  int32_t cost;
} motion_t;

static int sad_16x16(const uint8_t *a, int a_stride, const uint8_t *b,
                     int b_stride) {
  int sum = 0;
  for (int y = 0; y < MB; y++) {
    for (int x = 0; x < MB; x++)
      sum += abs(a[x] - b[x]);
    a += a_stride;
    b += b_stride;
  }
  return sum;
}

KERNEL void estimate_motion(const frame_t *cur, const frame_t *ref, int range,
                            int lambda, motion_t *out) {
  for (int by = 0; by + MB <= cur->height; by += MB)
    for (int bx = 0; bx + MB <= cur->width; bx += MB) {
      const uint8_t *block = cur->luma + by * cur->stride + bx;
      int y0 = MAX(-range, -by), y1 = MIN(range, ref->height - MB - by);
      int x0 = MAX(-range, -bx), x1 = MIN(range, ref->width - MB - bx);
      motion_t best = {0, 0, INT_MAX};
      for (int dy = y0; dy <= y1; dy++)
        for (int dx = x0; dx <= x1; dx++) {
          const uint8_t *match = ref->luma + (by + dy) * ref->stride + bx + dx;
          int cost = sad_16x16(block, cur->stride, match, ref->stride) +
                     lambda * (abs(dx) + abs(dy));
          if (cost < best.cost)
            best = (motion_t){(int16_t)dx, (int16_t)dy, cost};
        }
      *out++ = best;
    }
}

static frame_t random_frame(int width, int height) {
  frame_t frame = {NULL, width, height, (width + 31) & ~31};
  frame.luma = allocate((size_t)frame.stride * height, 1);
  for (int i = 0; i < frame.stride * height; i++)
    frame.luma[i] = random_u32() >> 24;
  return frame;
}

int main(int argc, char **argv) {
  int width = pick_size(argc, argv, 64, 853, 1920);
  int height = pick_size(argc, argv, 48, 481, 1080);
  int range = pick_size(argc, argv, 4, 19, 24);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  frame_t cur = random_frame(width, height), ref = random_frame(width, height);
  size_t blocks = (size_t)(width / MB) * (height / MB);
  motion_t *vectors = allocate(blocks, sizeof *vectors);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    estimate_motion(&cur, &ref, range, 4, vectors);
  report_time(now() - start);

  report_hash(vectors, blocks * sizeof *vectors);
  free(cur.luma);
  free(ref.luma);
  free(vectors);
  return 0;
}
