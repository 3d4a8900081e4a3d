// Horn-Schunck optical flow: each iteration averages the flow over a pixel's
// neighbours, then pulls it toward the brightness constraint.
#include "harness.h"
#include <memory>

class Plane {
public:
  Plane(int rows, int cols)
      : rows(rows), cols(cols), pixels(new float[size_t(rows) * cols]()) {}
  float *operator[](int row) { return pixels.get() + size_t(row) * cols; }
  const float *operator[](int row) const {
    return pixels.get() + size_t(row) * cols;
  }
  const int rows, cols;

private:
  std::unique_ptr<float[]> pixels;
};

static void average(const Plane &in, Plane &out) {
  for (int r = 1; r < in.rows - 1; r++)
    for (int c = 1; c < in.cols - 1; c++)
      out[r][c] =
          (in[r - 1][c] + in[r + 1][c] + in[r][c - 1] + in[r][c + 1]) / 6 +
          (in[r - 1][c - 1] + in[r - 1][c + 1] + in[r + 1][c - 1] +
           in[r + 1][c + 1]) /
              12;
}

KERNEL void hornSchunck(const Plane &first, const Plane &second, float alpha,
                        int iterations, Plane &u, Plane &v) {
  const int rows = first.rows, cols = first.cols;
  Plane Ix(rows, cols), Iy(rows, cols), It(rows, cols);
  Plane uMean(rows, cols), vMean(rows, cols);
  for (int r = 1; r < rows - 1; r++)
    for (int c = 1; c < cols - 1; c++) {
      Ix[r][c] = 0.5f * (first[r][c + 1] - first[r][c - 1]);
      Iy[r][c] = 0.5f * (first[r + 1][c] - first[r - 1][c]);
      It[r][c] = second[r][c] - first[r][c];
    }

  for (int k = 0; k < iterations; k++) {
    average(u, uMean);
    average(v, vMean);
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++) {
        // The analyzer misses that a new Plane is zeroed.
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign)
        const float ix = Ix[r][c], iy = Iy[r][c];
        const float error = (ix * uMean[r][c] + iy * vMean[r][c] + It[r][c]) /
                            (alpha * alpha + ix * ix + iy * iy);
        u[r][c] = uMean[r][c] - ix * error;
        v[r][c] = vMean[r][c] - iy * error;
      }
  }
}

int main(int argc, char **argv) {
  const int rows = pick_size(argc, argv, 24, 389, 1080);
  const int cols = pick_size(argc, argv, 32, 587, 1920);
  const int iterations = pick_size(argc, argv, 20, 101, 100);
  const int reps = pick_size(argc, argv, 600, 1, 1);
  Plane first(rows, cols), second(rows, cols), u(rows, cols), v(rows, cols);
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) {
      first[r][c] = random_unit();
      second[r][c] = first[r][c] + 0.1 * (random_unit() - 0.5);
    }

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    hornSchunck(first, second, 0.5f, iterations, u, v);
  report_time(now() - start);

  report_hash(u[0], sizeof(float) * rows * cols);
  report_hash(v[0], sizeof(float) * rows * cols);
  return 0;
}
