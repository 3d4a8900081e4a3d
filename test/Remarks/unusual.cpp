// Declaring variables for remarks leaves unusual functions valid and unchanged.
// DEFINE: %{build} = %pollycxx -std=c++20 %s
// RUN: %{build} -c -o %t.quiet.o
// RUN: %{build} -c -Rpass-missed=polly -o %t.o 2>&1 | FileCheck %s
// RUN: cmp %t.quiet.o %t.o
// RUN: %{build} -g -Rpass=polly -S -emit-llvm -o - | opt -passes=verify -S | not grep polly.name
#include <coroutine>

struct Machine {
  int steps;
  int next(int n);
  int run(int n);
};

void observe(int);

int Machine::run(int n) {
  for (int i = 0; i < this->steps; i++)
    for (int j = 0; j < n; j++)
      // CHECK: unusual.cpp:[[@LINE+1]]:{{.*}} nest not optimized
      observe(j);
  [[clang::musttail]] return this->next(n);
}

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Task resumed(Machine *machine, int n) {
  for (int i = 0; i < machine->steps; i++) {
    for (int j = 0; j < n; j++)
      observe(j);
    co_yield i;
  }
}
