/* Cache misses. If one iteration of a loop fits a cache, the loop as a whole
 * fetches each line that it touches once; otherwise its iterations share
 * nothing. */
#include "Planner.h"
#include <math.h>
#include <stdlib.h>

/* Bytes for each cycle that a miss adds, since much of it overlaps work. */
static const double L2_RATE = 64, MEMORY_RATE = 14;
/* A prefetcher follows so many rows, and needs so many bytes to find each. */
static const double STREAMS = 32, RAMP_BYTES = 256;

/* Rows are often a power of two apart, and then share few of the sets of L2. */
static const double ROW_BYTES = 1024;

struct region {
  double rows, run, pitch; /* the last two in bytes */
};

static double subscript_span(const struct polly_subscript *subscript,
                             const double *spans) {
  double span = 1;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    span += (double)labs(subscript->coefficients[c]) * (spans[c] - 1);
  return span;
}

/* Rows of unknown length are taken to end where the loops do. */
static double pitch(const struct polly_trips *leaf,
                    const struct polly_reference *reference, int dimension) {
  long stride = reference->subscripts[dimension].stride;
  if (stride != POLLY_FAR || dimension + 1 == reference->rank)
    return fabs((double)stride);
  double span =
      subscript_span(&reference->subscripts[dimension + 1], leaf->spans[0]);
  return span > 1 && leaf->is_scaled
             ? span * pitch(leaf, reference, dimension + 1)
             : INFINITY;
}

static struct region touched(const struct polly_trips *leaf, int level,
                             const struct polly_reference *reference,
                             double line) {
  const double *spans = leaf->spans[level];
  double cells = 1;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    cells *= reference->varies & POLLY_BIT(c) ? spans[c] : 1;
  struct region region = {1, reference->type.bytes, INFINITY};
  if (reference->temporary) {
    region.run *= cells;
    return region;
  }
  bool is_whole = false; /* so far, every row is covered from end to end */
  for (int d = reference->rank - 1; d >= 0; d--) {
    const struct polly_subscript *subscript = &reference->subscripts[d];
    double span = subscript_span(subscript, spans);
    double stride = pitch(leaf, reference, d);
    bool is_near = stride <= fmax(line, region.run);
    if (region.rows == 1 && leaf->is_scaled)
      region.pitch = stride;
    if (region.rows == 1 && is_near)
      region.run += (span - 1) * stride;
    else if (region.rows == 1 && is_whole)
      region.run *= span;
    else
      region.rows *= span;
    is_whole =
        (is_near || is_whole) &&
        span >= subscript_span(subscript, leaf->path->leaf->piece->extents);
  }
  /* A diagonal spans many rows and columns, but touches few of their cells. */
  region.rows = fmin(region.rows, cells);
  region.run = fmin(region.run, cells / region.rows * line);
  return region;
}

/* What the prefetcher makes of a reference: 1 if it keeps up. */
static double miss_penalty(const struct polly_trips *leaf,
                           const struct polly_reference *reference,
                           double line) {
  int level = leaf->path->depth;
  while (level > 0 && touched(leaf, level - 1, reference, line).rows <= STREAMS)
    level--;
  struct region region = touched(leaf, level, reference, line);
  return level ? 1 + RAMP_BYTES / fmax(line, region.run) +
                     fmax(0, region.rows / STREAMS - 0.5)
               : 1;
}

struct cache {
  double line, capacity;
  bool is_last;
};

enum { MAX_ARRAYS = 32 };

/* The bytes that `count` leaves touch in one start at `level`, or, if
 * `in_all`, the bytes that they move in all such starts. */
static double volume(const struct cache *cache,
                     const struct polly_trips *leaves, int count, int level,
                     bool in_all) {
  const struct polly_reference *arrays[MAX_ARRAYS];
  double bytes[MAX_ARRAYS], total = 0;
  int array_count = 0;
  for (const struct polly_trips *leaf = leaves; leaf < leaves + count; leaf++) {
    const struct polly_work *work = leaf->path->leaf->piece->work;
    for (int i = 0; i <= work->op_count; i++) {
      const struct polly_reference *reference = polly_work_reference(work, i);
      if (!reference ||
          (reference->temporary && !reference->temporary->is_pack))
        continue;
      struct region region = touched(leaf, level, reference, cache->line);
      double own = region.rows * (region.run + cache->line);

      if (!in_all && cache->is_last && region.rows > STREAMS)
        own = fmax(own, region.rows * fmin(ROW_BYTES, region.pitch));
      if (in_all && leaf->path->leaf->piece->is_border)
        continue;
      if (in_all)
        own *= leaf->starts[level] * (i == work->op_count ? 1.5 : 1) *
               (cache->is_last ? miss_penalty(leaf, reference, cache->line)
                               : 1 + cache->line / (region.run + cache->line));
      /* A pack is made to stay in L2, and to be prefetched from there. */
      if (in_all && reference->temporary)
        own *= cache->is_last ? 0 : 0.4;
      int a = 0;
      while (a < array_count && (!polly_same_array(arrays[a], reference) ||
                                 arrays[a]->varies != reference->varies))
        a++;
      if (a == MAX_ARRAYS)
        continue;
      if (a == array_count) {
        arrays[array_count] = reference;
        bytes[array_count++] = 0;
      }
      total += fmax(0, own - bytes[a]);
      bytes[a] = fmax(own, bytes[a]);
    }
  }
  return total;
}

/* For the leaves of one loop's body; `level` is that of the loops in it. */
static double body_misses(const struct cache *cache,
                          const struct polly_trips *leaves, int count,
                          int level) {
  double bytes = 0;
  for (int first = 0, end; first < count; first = end) {
    const struct polly_path *path = leaves[first].path;
    end = first + polly_next_child(path, count - first, level);
    const struct polly_trips *own = leaves + first;
    if (path->depth == level ||
        volume(cache, own, end - first, level + 1, false) <= cache->capacity)
      bytes += volume(cache, own, end - first, level, true);
    else
      bytes += body_misses(cache, own, end - first, level + 1);
  }
  return bytes;
}

double polly_traffic_cycles(const struct polly_planner *planner,
                            const struct polly_trips *leaves, int count,
                            bool streams) {
  const struct polly_target *target = planner->target;
  struct cache l1 = {target->line_bytes, (double)target->l1_bytes, false};
  struct cache l2 = {target->line_bytes, (double)target->l2_bytes, true};
  /* Data that fits is likely to be there from the last time. */
  double all = volume(&l1, leaves, count, 0, false), cycles = 0;
  if (all > l1.capacity && !streams)
    cycles += body_misses(&l1, leaves, count, 0) / L2_RATE;
  if (all > l2.capacity)
    cycles += body_misses(&l2, leaves, count, 0) / MEMORY_RATE;
  return cycles;
}
