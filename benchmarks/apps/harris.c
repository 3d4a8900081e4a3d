/* Harris corners in five stages: grey, Sobel gradients, their products, a
 * windowed response, and suppression of all but local maxima. */
#include "harness.h"

struct workspace {
  float *grey, *gx, *gy, *xx, *xy, *yy, *response;
};

static void to_grey(const uint8_t *rgb, float *grey, int w, int h) {
  for (int i = 0; i < w * h; i++)
    grey[i] = (0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] +
               0.114f * rgb[3 * i + 2]) *
              (1.0f / 255);
}

static void sobel(const float *grey, float *gx, float *gy, int w, int h) {
  for (int y = 1; y < h - 1; y++) {
    const float *up = grey + (y - 1) * w, *mid = up + w, *down = mid + w;
    for (int x = 1; x < w - 1; x++) {
      gx[y * w + x] = up[x + 1] - up[x - 1] + 2 * (mid[x + 1] - mid[x - 1]) +
                      down[x + 1] - down[x - 1];
      gy[y * w + x] = down[x - 1] - up[x - 1] + 2 * (down[x] - up[x]) +
                      down[x + 1] - up[x + 1];
    }
  }
}

static float window_sum(const float *image, int w, int x, int y) {
  float sum = 0;
  for (int j = -2; j <= 2; j++)
    for (int i = -2; i <= 2; i++)
      sum += image[(y + j) * w + x + i];
  return sum;
}

KERNEL void harris(const uint8_t *rgb, int w, int h, float threshold,
                   struct workspace *s, uint8_t *corner) {
  to_grey(rgb, s->grey, w, h);
  sobel(s->grey, s->gx, s->gy, w, h);

  for (int i = 0; i < w * h; i++) {
    s->xx[i] = s->gx[i] * s->gx[i];
    s->xy[i] = s->gx[i] * s->gy[i];
    s->yy[i] = s->gy[i] * s->gy[i];
  }

  for (int y = 3; y < h - 3; y++)
    for (int x = 3; x < w - 3; x++) {
      float a = window_sum(s->xx, w, x, y), b = window_sum(s->xy, w, x, y),
            c = window_sum(s->yy, w, x, y);
      s->response[y * w + x] = a * c - b * b - 0.04f * (a + c) * (a + c);
    }

  for (int y = 4; y < h - 4; y++)
    for (int x = 4; x < w - 4; x++) {
      const float *r = &s->response[y * w + x];
      corner[y * w + x] = r[0] > threshold && r[0] > r[-1] && r[0] > r[1] &&
                          r[0] > r[-w] && r[0] > r[w];
    }
}

int main(int argc, char **argv) {
  int w = pick_size(argc, argv, 40, 641, 1920);
  int h = pick_size(argc, argv, 24, 479, 1080);
  int frames = pick_size(argc, argv, 5000, 23, 30);
  size_t n = (size_t)w * h;
  uint8_t *rgb = allocate(n, 3), *corner = allocate(n, 1);
  struct workspace s;
  float **planes[] = {&s.grey, &s.gx, &s.gy, &s.xx, &s.xy, &s.yy, &s.response};
  for (int i = 0; i < 7; i++)
    *planes[i] = allocate(n, sizeof(float));
  for (size_t i = 0; i < 3 * n; i++)
    rgb[i] = random_u32() >> 24;

  double start = now();
  for (int frame = 0; frame < frames; frame++)
    harris(rgb, w, h, 300.0f, &s, corner);
  report_time(now() - start);

  report_hash(s.response, n * sizeof(float));
  report_hash(corner, n);
  for (int i = 0; i < 7; i++)
    free(*planes[i]);
  free(rgb);
  free(corner);
  return 0;
}
