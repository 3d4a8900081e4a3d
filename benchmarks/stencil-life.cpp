// The Game of Life on a byte grid with a dead border, swapping two std::vectors
// after each generation.
#include "harness.h"
#include <vector>

KERNEL void evolve(std::vector<uint8_t> &board, std::vector<uint8_t> &spare,
                   int rows, int cols, int generations) {
  for (int g = 0; g < generations; ++g) {
    const uint8_t *cur = board.data();
    uint8_t *next = spare.data();
    for (int r = 1; r < rows - 1; ++r)
      for (int c = 1; c < cols - 1; ++c) {
        int neighbours = 0;
        for (int dr = -1; dr <= 1; ++dr)
          for (int dc = -1; dc <= 1; ++dc)
            if (dr != 0 || dc != 0)
              neighbours += cur[(r + dr) * cols + c + dc];
        next[r * cols + c] =
            neighbours == 3 || (neighbours == 2 && cur[r * cols + c]);
      }
    board.swap(spare);
  }
}

int main(int argc, char **argv) {
  int rows = pick_size(argc, argv, 40, 499, 7000),
      cols = pick_size(argc, argv, 48, 521, 8000);
  int generations = pick_size(argc, argv, 10, 809, 40);
  int reps = pick_size(argc, argv, 7000, 1, 1);
  std::vector<uint8_t> seed(size_t(rows) * cols), spare(seed.size()), board;
  for (int r = 1; r < rows - 1; ++r)
    for (int c = 1; c < cols - 1; ++c)
      seed[r * cols + c] = random_unit() < 0.35;

  double seconds = 0;
  for (int r = 0; r < reps; ++r) {
    board = seed;
    double start = now();
    evolve(board, spare, rows, cols, generations);
    seconds += now() - start;
  }
  report_time(seconds);

  report_hash(board.data(), board.size());
  report_hash(spare.data(), spare.size());
  return 0;
}
