/* The 0/1 knapsack by dynamic programming, with the whole table kept so that
 * the chosen items can be read back. */
#include "harness.h"

struct item {
  int weight, value;
};

static int max(int a, int b) { return a > b ? a : b; }

KERNEL int knapsack(const struct item *items, int n, int capacity, int **best,
                    char *taken) {
  for (int w = 0; w <= capacity; w++)
    best[0][w] = 0;
  for (int i = 1; i <= n; i++) {
    for (int w = 0; w <= capacity; w++) {
      if (items[i - 1].weight <= w)
        best[i][w] = max(best[i - 1][w], best[i - 1][w - items[i - 1].weight] +
                                             items[i - 1].value);
      else
        best[i][w] = best[i - 1][w];
    }
  }

  int room = capacity;
  for (int i = n; i > 0; i--) {
    taken[i - 1] = best[i][room] != best[i - 1][room];
    if (taken[i - 1])
      room -= items[i - 1].weight;
  }
  return best[n][capacity];
}

int main(int argc, char **argv) {
  int n = pick_size(argc, argv, 20, 307, 1000);
  int capacity = pick_size(argc, argv, 200, 5003, 20000);
  int reps = pick_size(argc, argv, 6000, 41, 25);
  struct item *items = allocate(n, sizeof *items);
  char *taken = allocate(n, 1);
  int **best = (int **)allocate(n + 1, sizeof *best);
  for (int i = 0; i <= n; i++)
    best[i] = allocate(capacity + 1, sizeof **best);
  for (int i = 0; i < n; i++) {
    items[i].weight = 1 + random_u32() % 100;
    items[i].value = 1 + random_u32() % 1000;
  }

  double start = now();
  for (int rep = 0; rep < reps; rep++)
    knapsack(items, n, capacity, best, taken);
  report_time(now() - start);

  report_hash(best[n], (capacity + 1) * sizeof **best);
  report_hash(taken, n);
  for (int i = 0; i <= n; i++)
    free(best[i]);
  free((void *)best);
  free(items);
  free(taken);
  return 0;
}
