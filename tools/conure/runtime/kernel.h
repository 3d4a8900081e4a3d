/* Between the random kernels, in C or C++, and the driver that runs them. */
#ifndef CONURE_KERNEL_H
#define CONURE_KERNEL_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_OPERANDS = 16 };

struct array {
  const char *name;
  int scalar_bytes;
  bool is_float;
  bool written;
};

/* If `first` and `second` differ, array `second` starts `distance` scalars
 * after array `first`. */
struct trial {
  long sizes[MOST_OPERANDS];
  long counts[MOST_OPERANDS];
  int first, second;
  long distance;
};

enum row_order { ROWS_FORWARD, ROWS_SHUFFLED, ROWS_BACKWARD, ROW_ORDERS };
/* One row lies on another, or starts inside it. */
enum row_fault { ROWS_APART, ROW_REPEATED, ROW_EARLY };

struct call {
  const long *sizes;
  void *arrays[MOST_OPERANDS];
  size_t bytes[MOST_OPERANDS];
  enum row_order row_order;
  enum row_fault row_fault;
};

struct description {
  void (*enter)(const struct call *call);
  const struct array *arrays;
  const struct trial *trials;
  int array_count, trial_count, size_count;
};

#ifdef __cplusplus
#define EXPORTED extern "C"
#else
#define EXPORTED extern
#endif

/* Pointers to an array's rows. The driver owns the table. */
EXPORTED void *row_table(const struct call *call, int array, long rows,
                         size_t row_bytes);
/* Pointers to its planes, each of which is such a table. */
EXPORTED void *plane_table(const struct call *call, int array, long planes,
                           long rows, size_t row_bytes);

#endif
