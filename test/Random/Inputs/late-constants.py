#!/usr/bin/env python3
"""late-constants.py SEED COUNT

Prints a program whose kernels round differently if -O3's unrolling makes an
operand constant. It prints a hash for each kernel.
"""

import random
import sys

FIXED = [2, 3, 5, 8, 12, 16, 24, 32, 40, 60, 64]
# Declarations, and a value that depends on the counter {k}.
SOURCES = [
    ("", "({k} + 3)"),
    ("", "(1.f / ({k} + 3))"),
    ("", "(({k} & 3) + 5)"),
    ("", "({k} % 3 ? 0.3f : 1.7f)"),
    ("", "({k} < 2 ? 0.3f : z[{k}])"),
    ("", "TABLE[{k}]"),
    ("", "TABLE[PLACES[{k} & 7]]"),
    ("", "RECORDS[{k} & 3].weight"),
    ("", "ROWS[{k} & 1][{k}]"),
    ("", '"constants"[{k} & 7]'),
    ("float h = 0.3f;", "(h += 0.7f)"),
    ("float h = m > 1 ? 0.3f : z[0];", "(h + {k})"),
    ("int h = m > 1 ? 3 : n;", "(h + {k})"),
    ("", "(j + k + 3)"),
    ("", "TABLE[(j + k) / 2]"),
    ("int h = 1;", "(h = (h * 5 + 3) & 63)"),
    ("const float *p = TABLE;", "*(p = p == TABLE + 63 ? TABLE : p + 1)"),
    ("float w[N] = {{0}}; w[3] = z[0];", "(w[{k}] + 0.3f)"),
    ("float w[N] = {{0.3f, 0.7f, 1.1f}}; w[3] = z[0];", "w[{k}]"),
    ("float w[N]; memcpy(w, TABLE, sizeof w); w[3] = z[0];", "w[{k}]"),
    ("float w[N]; {fill} w[f] = 1.f / (f + 3); {fence}", "w[{k}]"),
    ("float w[N]; {fill} w[f] = f ? w[f - 1] * 0.9f : 0.3f;", "w[{k}]"),
    ("float v[N], w[N]; {fill} v[f] = f * 0.3f; {fill} w[f] = v[63 - f];",
     "w[{k}]"),
    ("struct {{ float w[N]; int n; }} t; {fill} t.w[f] = f * 0.3f;",
     "t.w[{k}]"),
    ("{fill} u[f] = 1.f / (f + 3);", "u[{k}]"),
    ("float *w = malloc(4 * N); {fill} w[f] = f * 0.3f;", "w[{k}]"),
    ("float w[N]; {fill} w[f] = f * 0.3f; const float *r[] = {{w, z}};",
     "r[{k} & 1][{k}]"),
    ("float w[N]; {fill} w[f] = f * 0.3f; const float *p = m > 1 ? w : z;",
     "p[{k}]"),
    ("float h = 0; {fill} z[f] += h = f * 0.3f; {fence}", "h"),
    ("float h = 0; {fill} h += 0.3f, z[f] += x[f]; {fence}", "(h + {k})"),
]
OPERATIONS = ["{c} * 0.7f + {d}", "{c} * 0.7f + {d}", "{d} - {c} * 0.13f",
              "{c} * TABLE[j] + {d}", "{c} * (1.f / (k + 7)) + {d}",
              "{d} + sinf({c})", "{d} * expf({c} / 70.f)",
              "powf(fabsf({d}) + 1, {c} / 20.f)"]
# What may make LLVM copy the first or last steps of the loop of j.
PEELED = ["(j < 2 ? z[i] : {d})", "(j ? {d} : z[i])", "(j + k < 3 ? 1 : {d})",
          "(k < j ? {d} : z[i])", "(j == m - 1 ? z[i] : {d})",
          "({d} + z[j < 3 ? j : 3])", "({d} + z[j > 0 ? j - 1 : 0])",
          "({d} + first)", "({d} + z[before])"]
# What may tell LLVM that the size s is at most {c}.
GUARDS = ["if (s > {c}) return;", "if (s <= 0 || s > {c}) return;",
          "if (s <= {c})", "if (s > 0 && s <= {c})", "if (s / 2 <= {c} / 2)",
          "if (n > 0 && s <= {c})", "if (s == {c} || s == {c} - 1)",
          "if (s > {c}) abort();", "__builtin_assume(s <= {c});",
          "if (s > {c}) s = {c};", "if (s <= (m - 1 & 63) + 1)", ""]
PROLOGUE = """\
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { N = 64 };
float x[N * N * N], y[N * N * N], z[N * N], u[N];
int zero;
static const float TABLE[N] = {0.1f, 0.2f, 0.3f, 0.7f, 0.9f, 1.1f, 1.3f};
static const float *const ROWS[] = {TABLE, z};
static const int PLACES[] = {3, 1, 4, 1, 5, 2, 6, 0};
static const struct { int id; float weight; } RECORDS[] = {
    {1, 0.3f}, {2, 0.7f}, {3, 1.1f}, {4, 1.3f}};
__attribute__((noinline)) void fence(void) { __asm__ volatile(""); }
static void run(const char *name, void (*kernel)(int, int)) {
  unsigned hash = 0, bits;
  for (int i = 0; i < N * N * N; i++)
    x[i] = y[i] = z[i % (N * N)] = i % 37 / 91.0f - 0.6f;
  kernel(N, N);
  for (int i = 0; i < N * N * N; i++)
    memcpy(&bits, y + i, sizeof bits), hash = hash * 31 + bits;
  printf("%s %x\\n", name, hash);
}
"""


def short_loop(rng, k):
    fixed, few = rng.choice(FIXED), rng.choice([2, 3, 4, 7, 8])
    if rng.random() < 0.1:
        return f"for (int {k} = {fixed - 1}; {k} >= 0; {k}--)"
    test = rng.choice([
        f"{k} < {fixed}", f"{k} < {fixed}", f"{k} < {fixed}", f"{k} < m",
        f"{k} < m && {k} < {few}", f"{k} < (m < {fixed} ? m : {fixed})",
        f"{k} < (m - 1) % {few + 1}", f"{k} < ((m - 1) & {fixed - 1})",
        f"{k} < (m > 1 ? {few} : 1)"])
    return f"for (int {k} = 0; {test}; {k}++)"


def in_nest(rng, setup, constant):
    loops = ["for (int i = 1; i < n; i++)", short_loop(rng, "j")]
    loops += [short_loop(rng, "k")] * (rng.random() < 0.5)
    is_peeled = rng.random() < 0.25
    if is_peeled:
        end = rng.choice(["m", "m", "m", "N"])
        loops[1] = ("for (int j = 0, before = 0, first = 0; "
                    f"j < {end}; before = j++, first = 1)")
    counters = "jk"[:len(loops) - 1]
    rng.shuffle(loops)
    cell = rng.choice(["(i * N + j) * N + k", "(k * N + j) * N + i",
                       "i * N + j", "j * N + k", "i"])
    data = rng.choice([f"x[{cell}]", "x[i + j + k]", f"y[{cell}] * 0.5f",
                       f"y[{cell}]"])
    if is_peeled:
        data = rng.choice(PEELED).format(d=data)
    value = rng.choice(OPERATIONS).format(
        c=constant.format(k=rng.choice(counters)), d=data)
    place = 0 if "malloc" in setup else rng.choice([0, 0, 1])
    return (f"{' '.join(loops[:place])} {{ {setup}\n  "
            f"{' '.join(loops[place:])}\n    y[{cell}] = {value}; }}")


def beside_nest(rng, setup, constant):
    """The nest itself is harmless, but changes the ways to another loop."""
    most, rows = rng.choice(FIXED + [4, 6, 7]), rng.choice(["n", "N", "s"])
    nest = (f"for (int a = 0; a < {rng.choice([rows, 'm'])}; a++) "
            f"for (int b = 0; b < {rows}; b++) "
            "y[(b + 1) * N + a] += x[b * N + a];")
    steps = rng.choice(["j = 0; j < s; j++", "j = 0; j < s; j++",
                        "j = 1; j < s - 1; j++", "j = 0; j < s / 2; j++",
                        "j = 0; j != s; j++", "j = 0; j < s; j += 2",
                        f"j = {most - 1}; j > {most} - s; j--",
                        f"j = 0; j < {most}; j++"])
    kind = rng.choice(["int", "int", "unsigned", "long", "size_t"])
    value = rng.choice(OPERATIONS).format(c=constant.format(k="j"), d="x[j]")
    loop = f"for ({kind} {steps}) y[j] = {value};"
    between = rng.choice(["", "", "fence();", "if (zero) fence();"])
    parts = rng.choice([[nest, between, loop], [nest, between, loop],
                        [loop, between, nest], [nest, loop, nest],
                        ["if (zero)", nest, "else {", between, loop, "}"]])
    guard = rng.choice(GUARDS).format(c=most)
    return (f"volatile {kind} given = {most}; {kind} s = given;\n  "
            f"{guard} {{ {setup}\n  {' '.join(parts)} }}")


def kernel(seed):
    rng = random.Random(seed)
    setup, constant = rng.choice(SOURCES)
    setup = setup.format(fill="for (int f = 0; f < N; f++)",
                         fence=rng.choice(["", "fence();"]))
    body = (in_nest if seed % 3 else beside_nest)(rng, setup, constant)
    return f"void kernel_{seed}(int n, int m) {{\n  int k = 0;\n  {body}\n}}\n"


first, count = map(int, sys.argv[1:])
seeds = range(first, first + count)
print(PROLOGUE, *(f"__attribute__((noinline)) {kernel(s)}" for s in seeds),
      "int main(void) {", *(f'  run("{s}", kernel_{s});' for s in seeds), "}",
      sep="\n")
