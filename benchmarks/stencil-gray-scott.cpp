// Gray-Scott reaction and diffusion: two coupled fields, double-buffered in a
// class.
#include "harness.h"
#include <vector>

class Reactor {
public:
  Reactor(int width, int height) : w(width), h(height), a(w * h), b(w * h) {
    for (int i = 0; i < w * h; ++i) {
      a[i] = 0.5f + 0.2f * random_unit();
      b[i] = 0.2f + 0.1f * random_unit();
    }
    nextA = a;
    nextB = b;
  }

  KERNEL void run(int steps) {
    for (int s = 0; s < steps; ++s) {
      for (int y = 1; y + 1 < h; ++y)
        for (int x = 1; x + 1 < w; ++x) {
          const int at = y * w + x;
          const float reaction = a[at] * b[at] * b[at];
          nextA[at] =
              a[at] + 0.16f * laplacian(a, at) - reaction + feed * (1 - a[at]);
          nextB[at] = b[at] + 0.08f * laplacian(b, at) + reaction -
                      (feed + kill) * b[at];
        }
      a.swap(nextA);
      b.swap(nextB);
    }
  }

  const std::vector<float> &product() const { return b; }

private:
  float laplacian(const std::vector<float> &f, int at) const {
    return f[at - 1] + f[at + 1] + f[at - w] + f[at + w] - 4 * f[at];
  }

  int w, h;
  float feed = 0.04f, kill = 0.058f;
  std::vector<float> a, b, nextA, nextB;
};

int main(int argc, char **argv) {
  Reactor reactor(pick_size(argc, argv, 48, 487, 2400),
                  pick_size(argc, argv, 24, 419, 1600));
  int steps = pick_size(argc, argv, 16, 101, 100);
  int reps = pick_size(argc, argv, 2000, 1, 1);

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    reactor.run(steps);
  report_time(now() - start);

  report_hash(reactor.product().data(),
              reactor.product().size() * sizeof(float));
  return 0;
}
