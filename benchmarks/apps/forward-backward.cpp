// The scaled forward and backward passes of a hidden Markov model, and the
// expected transition counts that Baum-Welch training needs.
#include "harness.h"
#include <vector>

using std::vector;
using Table = vector<vector<double>>;

struct Hmm {
  int N;
  vector<double> pi;
  Table A, B;
  Table alpha, beta, counts;
  vector<double> scale;

  KERNEL void forward(const vector<int> &obs) {
    const int T = obs.size();
    for (int t = 0; t < T; t++) {
      double total = 0;
      for (int j = 0; j < N; j++) {
        double sum = 0;
        if (t == 0)
          sum = pi[j];
        else
          for (int i = 0; i < N; i++)
            sum += alpha[t - 1][i] * A[i][j];
        alpha[t][j] = sum * B[j][obs[t]];
        total += alpha[t][j];
      }
      scale[t] = 1 / total;
      for (int j = 0; j < N; j++)
        alpha[t][j] *= scale[t];
    }
  }

  KERNEL void backward(const vector<int> &obs) {
    const int T = obs.size();
    for (int i = 0; i < N; i++)
      beta[T - 1][i] = scale[T - 1];
    for (int t = T - 2; t >= 0; t--)
      for (int i = 0; i < N; i++) {
        double sum = 0;
        for (int j = 0; j < N; j++)
          sum += A[i][j] * B[j][obs[t + 1]] * beta[t + 1][j];
        beta[t][i] = sum * scale[t];
      }
  }

  KERNEL void count(const vector<int> &obs) {
    for (size_t t = 0; t + 1 < obs.size(); t++)
      for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
          counts[i][j] +=
              alpha[t][i] * A[i][j] * B[j][obs[t + 1]] * beta[t + 1][j];
  }
};

static Table distributions(int rows, int cols) {
  Table table(rows, vector<double>(cols));
  for (auto &row : table)
    for (double &p : row)
      p = (0.5 + random_unit()) / cols;
  return table;
}

int main(int argc, char **argv) {
  const int N = pick_size(argc, argv, 8, 61, 128), symbols = 32;
  const int T = pick_size(argc, argv, 60, 3001, 10000);
  const int reps = pick_size(argc, argv, 2000, 1, 1);
  Hmm hmm;
  hmm.N = N;
  hmm.pi = distributions(1, N)[0];
  hmm.A = distributions(N, N);
  hmm.B = distributions(N, symbols);
  hmm.alpha = hmm.beta = Table(T, vector<double>(N));
  hmm.counts = Table(N, vector<double>(N));
  hmm.scale.resize(T);
  vector<int> obs(T);
  for (int &symbol : obs)
    symbol = random_u32() % symbols;

  double start = now();
  for (int rep = 0; rep < reps; rep++) {
    hmm.forward(obs);
    hmm.backward(obs);
    hmm.count(obs);
  }
  report_time(now() - start);

  vector<double> all;
  for (const auto &row : hmm.counts)
    all.insert(all.end(), row.begin(), row.end());
  report_hash(all.data(), all.size() * sizeof(double));
  return 0;
}
