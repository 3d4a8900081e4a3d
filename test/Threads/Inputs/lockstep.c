// An OpenMP runtime for a machine that is not here. Its threads are coroutines
// that take turns at running a few basic blocks, which the program reports
// through -fsanitize-coverage=bb,no-prune,trace-pc. The clock counts one block
// of every thread as a nanosecond, so it shows the longest path through the
// tiles, with every wait and every repeated pack. Memory costs nothing.
//
// With trace-loads and trace-stores instead, turns end at random between two
// accesses. It aborts if all threads sleep.
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <ucontext.h>

enum { CORES = 64, TURN = 250, STACK_BYTES = 1 << 17 };

static struct {
  ucontext_t context;
  bool is_done;
  const int *bell; // that it sleeps on
  char stack[STACK_BYTES];
} threads[CORES];
static ucontext_t scheduler;
static int self = -1, blocks_left;
static long ticks;

int omp_get_max_threads(void) {
  const char *count = getenv("OMP_NUM_THREADS");
  return count ? (int)strtol(count, NULL, 10) : CORES;
}
int omp_get_num_threads(void) { return omp_get_max_threads(); }
int omp_get_num_procs(void) { return getenv("CROWDED") ? 1 : CORES; }
int omp_get_proc_bind(void) { return 1; }
int omp_get_thread_num(void) { return self; }
int sched_getcpu(void) { return self; }

static void end_turn(void) { swapcontext(&threads[self].context, &scheduler); }

long syscall(long number, const int *bell, long operation, int expected) {
  enum { WAIT_PRIVATE = 128 };
  if (operation == WAIT_PRIVATE && *bell == expected) {
    threads[self].bell = bell;
    end_turn();
  }
  for (int i = 0; operation != WAIT_PRIVATE && i < CORES; i++)
    if (threads[i].bell == bell)
      threads[i].bell = NULL;
  return 0;
}

// Threads talk through words of 8 bytes.
void __sanitizer_cov_load8(void *address) {
  if (self >= 0 && rand() % 6 == 0)
    end_turn();
}
void __sanitizer_cov_store8(void *address) { __sanitizer_cov_load8(address); }
#define IGNORE(bytes)                                                          \
  void __sanitizer_cov_load##bytes(void *address) {}                           \
  void __sanitizer_cov_store##bytes(void *address) {}
IGNORE(1)
IGNORE(2)
IGNORE(4)
IGNORE(16)

void __sanitizer_cov_trace_pc(void) {
  if (self < 0)
    ticks++;
  else if (--blocks_left == 0)
    end_turn();
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  *time = (struct timespec){ticks / 1000000000, ticks % 1000000000};
  return 0;
}

static void (*task)(void *);
static void *frame;

static void run_task(void) {
  task(frame);
  threads[self].is_done = true;
}

void GOMP_parallel(void (*run)(void *), void *data, unsigned n, unsigned how) {
  int size = omp_get_num_threads();
  task = run;
  frame = data;
  for (int i = 0; i < size; i++) {
    ucontext_t *context = &threads[i].context;
    threads[i].is_done = false;
    getcontext(context);
    context->uc_stack.ss_sp = threads[i].stack;
    context->uc_stack.ss_size = STACK_BYTES;
    context->uc_link = &scheduler;
    makecontext(context, run_task, 0);
  }
  for (int running = size; running; ticks += TURN) {
    bool is_stuck = true;
    for (self = 0; self < size; self++) {
      if (threads[self].is_done || threads[self].bell)
        continue;
      is_stuck = false;
      blocks_left = TURN;
      swapcontext(&scheduler, &threads[self].context);
      running -= threads[self].is_done;
    }
    if (is_stuck)
      abort();
  }
  self = -1;
}
