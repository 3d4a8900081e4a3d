// The sample covariance of observations held in a small matrix class.
#include "harness.h"
#include <vector>

class Matrix {
public:
  Matrix(size_t rows, size_t cols)
      : rows_(rows), cols_(cols), data_(rows * cols) {}
  size_t rows() const { return rows_; }
  size_t cols() const { return cols_; }
  double &operator()(size_t r, size_t c) { return data_[r * cols_ + c]; }
  double operator()(size_t r, size_t c) const { return data_[r * cols_ + c]; }

private:
  size_t rows_, cols_;
  std::vector<double> data_;
};

KERNEL void covariance(const Matrix &x, std::vector<double> &mean,
                       Matrix &cov) {
  const size_t n = x.rows(), d = x.cols();
  for (size_t j = 0; j < d; ++j) {
    double sum = 0;
    for (size_t s = 0; s < n; ++s)
      sum += x(s, j);
    mean[j] = sum / n;
  }
  for (size_t i = 0; i < d; ++i)
    for (size_t j = i; j < d; ++j) {
      double sum = 0;
      for (size_t s = 0; s < n; ++s)
        sum += (x(s, i) - mean[i]) * (x(s, j) - mean[j]);
      cov(i, j) = cov(j, i) = sum / (n - 1);
    }
}

int main(int argc, char **argv) {
  size_t n = pick_size(argc, argv, 48, 601, 1600),
         d = pick_size(argc, argv, 20, 263, 600);
  int reps = pick_size(argc, argv, 6000, 1, 1);
  Matrix x(n, d), cov(d, d);
  std::vector<double> mean(d);
  for (size_t s = 0; s < n; ++s)
    for (size_t j = 0; j < d; ++j)
      x(s, j) = random_unit();

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    covariance(x, mean, cov);
  report_time(now() - start);

  report_hash(&cov(0, 0), d * d * sizeof(double));
  return 0;
}
