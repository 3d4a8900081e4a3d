// Non-negative matrix factorization, V = W H, by multiplicative updates,
// written with a small matrix class that returns its results by value.
#include "harness.h"
#include <vector>

class Matrix {
public:
  Matrix(size_t rows, size_t cols)
      : rows_(rows), cols_(cols), data_(rows * cols) {}
  size_t rows() const { return rows_; }
  size_t cols() const { return cols_; }
  double &operator()(size_t i, size_t j) { return data_[i * cols_ + j]; }
  double operator()(size_t i, size_t j) const { return data_[i * cols_ + j]; }

  Matrix transposed() const {
    Matrix result(cols_, rows_);
    for (size_t i = 0; i < rows_; ++i)
      for (size_t j = 0; j < cols_; ++j)
        result(j, i) = (*this)(i, j);
    return result;
  }

  Matrix operator*(const Matrix &other) const {
    Matrix result(rows_, other.cols_);
    for (size_t i = 0; i < rows_; ++i)
      for (size_t k = 0; k < cols_; ++k)
        for (size_t j = 0; j < other.cols_; ++j)
          result(i, j) += (*this)(i, k) * other(k, j);
    return result;
  }

  void randomize() {
    for (double &x : data_)
      x = 0.1 + random_unit();
  }
  void report() const { report_hash(data_.data(), data_.size() * 8); }

private:
  size_t rows_, cols_;
  std::vector<double> data_;
};

static void rescale(Matrix &m, const Matrix &top, const Matrix &bottom) {
  for (size_t i = 0; i < m.rows(); ++i)
    for (size_t j = 0; j < m.cols(); ++j)
      m(i, j) *= top(i, j) / (bottom(i, j) + 1e-9);
}

KERNEL void factorize(const Matrix &V, Matrix &W, Matrix &H, int iterations) {
  for (int it = 0; it < iterations; ++it) {
    const Matrix Wt = W.transposed();
    rescale(H, Wt * V, (Wt * W) * H);
    const Matrix Ht = H.transposed();
    rescale(W, V * Ht, W * (H * Ht));
  }
}

int main(int argc, char **argv) {
  size_t m = pick_size(argc, argv, 32, 503, 2000);
  size_t n = pick_size(argc, argv, 24, 401, 1200);
  size_t rank = pick_size(argc, argv, 4, 19, 40);
  int reps = pick_size(argc, argv, 200, 1, 1);
  Matrix V(m, n), W0(m, rank), H0(rank, n);
  for (Matrix *matrix : {&V, &W0, &H0})
    matrix->randomize();
  Matrix W = W0, H = H0;

  double start = now();
  for (int rep = 0; rep < reps; ++rep) {
    W = W0;
    H = H0;
    factorize(V, W, H, 10);
  }
  report_time(now() - start);

  W.report();
  H.report();
  return 0;
}
