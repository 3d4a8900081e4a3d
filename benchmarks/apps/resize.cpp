// Lanczos resampling of an interleaved colour image: across, then down, with
// each output position's taps computed beforehand.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

template <typename T> struct Image {
  int width, height, channels;
  std::vector<T> data;
  Image(int w, int h, int c)
      : width(w), height(h), channels(c), data(size_t(w) * h * c) {}
  T &at(int x, int y, int c) { return data[(y * width + x) * channels + c]; }
  T at(int x, int y, int c) const {
    return data[(y * width + x) * channels + c];
  }
};

struct Taps {
  int count;
  std::vector<int> first;
  std::vector<float> weights;

  Taps(int from, int to) : first(to) {
    const double scale = double(from) / to;
    count = int(std::ceil(6 * scale));
    for (int i = 0; i < to; i++) {
      const double centre = (i + 0.5) * scale;
      first[i] = std::clamp(int(centre - 3 * scale), 0, from - count);
      for (int k = 0; k < count; k++) {
        const double t = M_PI * (first[i] + k + 0.5 - centre) / scale + 1e-6;
        weights.push_back(3 * std::sin(t) * std::sin(t / 3) / (t * t) / scale);
      }
    }
  }
};

KERNEL void resize(const Image<uint8_t> &src, Image<float> &tmp,
                   Image<uint8_t> &dst, const Taps &across, const Taps &down) {
  for (int y = 0; y < src.height; y++)
    for (int x = 0; x < dst.width; x++)
      for (int c = 0; c < src.channels; c++) {
        float sum = 0;
        for (int k = 0; k < across.count; k++)
          sum += across.weights[x * across.count + k] *
                 src.at(across.first[x] + k, y, c);
        tmp.at(x, y, c) = sum;
      }

  for (int y = 0; y < dst.height; y++)
    for (int x = 0; x < dst.width; x++)
      for (int c = 0; c < dst.channels; c++) {
        float sum = 0;
        for (int k = 0; k < down.count; k++)
          sum += down.weights[y * down.count + k] *
                 tmp.at(x, down.first[y] + k, c);
        dst.at(x, y, c) = uint8_t(std::clamp(sum + 0.5f, 0.0f, 255.0f));
      }
}

int main(int argc, char **argv) {
  Image<uint8_t> src(pick_size(argc, argv, 48, 1021, 3840),
                     pick_size(argc, argv, 32, 769, 2160), 3);
  Image<uint8_t> dst(pick_size(argc, argv, 32, 601, 1600),
                     pick_size(argc, argv, 20, 449, 900), 3);
  Image<float> tmp(dst.width, src.height, 3);
  const int frames = pick_size(argc, argv, 1000, 3, 2);
  const Taps across(src.width, dst.width), down(src.height, dst.height);
  for (uint8_t &value : src.data)
    value = random_u32() >> 24;

  double start = now();
  for (int frame = 0; frame < frames; frame++)
    resize(src, tmp, dst, across, down);
  report_time(now() - start);

  report_hash(dst.data.data(), dst.data.size());
  return 0;
}
