/* What kernels.c tells compare.c. */
#ifndef KERNEL_H
#define KERNEL_H

enum cell { FLOATS, DOUBLES, INTEGERS, BYTES };

struct kernel {
  const char *name; /* NULL after the last */
  int sizes;        /* 2, or 3 if it uses `p` */
  enum cell cell;
  /* Each array has 8 cells for each point of the sizes, with a border. */
  void (*run)(int n, int m, int p, void *a, void *b, void *c);
};

#endif
