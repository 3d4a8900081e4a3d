/* The most likely path through a hidden Markov model, in log probabilities. */
#include "harness.h"
#include <math.h>

KERNEL double viterbi(int states, int symbols, int length,
                      const double start[states],
                      const double trans[states][states],
                      const double emit[states][symbols], const int obs[length],
                      double score[length][states], int from[length][states],
                      int path[length]) {
  int t, i, j;

  for (j = 0; j < states; j++)
    score[0][j] = start[j] + emit[j][obs[0]];

  for (t = 1; t < length; t++) {
    for (j = 0; j < states; j++) {
      double best = -HUGE_VAL;
      int arg = 0;
      for (i = 0; i < states; i++) {
        double candidate = score[t - 1][i] + trans[i][j];
        if (candidate > best) {
          best = candidate;
          arg = i;
        }
      }
      score[t][j] = best + emit[j][obs[t]];
      from[t][j] = arg;
    }
  }

  path[length - 1] = 0;
  for (j = 1; j < states; j++)
    if (score[length - 1][j] > score[length - 1][path[length - 1]])
      path[length - 1] = j;
  for (t = length - 1; t > 0; t--)
    path[t - 1] = from[t][path[t]];
  return score[length - 1][path[length - 1]];
}

static void *log_probabilities(size_t count) {
  double *values = allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++)
    values[i] = -1 - 8 * random_unit();
  return values;
}

int main(int argc, char **argv) {
  int states = pick_size(argc, argv, 12, 131, 300), symbols = 40;
  int length = pick_size(argc, argv, 50, 3001, 6000);
  int reps = pick_size(argc, argv, 3000, 1, 1);
  void *initial = log_probabilities(states);
  void *trans = log_probabilities((size_t)states * states);
  void *emit = log_probabilities((size_t)states * symbols);
  void *score = allocate((size_t)length * states, sizeof(double));
  void *from = allocate((size_t)length * states, sizeof(int));
  int *obs = allocate(length, sizeof *obs);
  int *path = allocate(length, sizeof *path);
  for (int t = 0; t < length; t++)
    obs[t] = random_u32() % symbols;

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    viterbi(states, symbols, length, initial, trans, emit, obs, score, from,
            path);
  report_time(now() - start);

  report_hash(score, sizeof(double) * length * states);
  report_hash(path, sizeof(int) * length);
  free(initial);
  free(trans);
  free(emit);
  free(score);
  free(from);
  free(obs);
  free(path);
  return 0;
}
