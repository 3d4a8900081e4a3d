/* Lines up the counters of different statements, by the subscripts that they
 * drive and the loops that they share. */
#include "Planner.h"

/* The one free counter in a subscript, else POLLY_NONE. */
static int driver(const struct polly_subscript *subscript, int level) {
  int found = POLLY_NONE;
  for (int c = level; c < POLLY_MAX_DEPTH; c++) {
    if (subscript->coefficients[c] && found != POLLY_NONE)
      return POLLY_NONE;
    if (subscript->coefficients[c])
      found = c;
  }
  return found;
}

static int through(const struct polly_reference *from, int counter,
                   const struct polly_reference *to, int level) {
  if (!from || !to || !polly_same_array(from, to) || from->rank != to->rank)
    return POLLY_NONE;
  for (int d = 0; d < from->rank; d++) {
    int match = driver(&to->subscripts[d], level);
    if (driver(&from->subscripts[d], level) == counter && match != POLLY_NONE &&
        from->subscripts[d].coefficients[counter] ==
            to->subscripts[d].coefficients[match])
      return match;
  }
  return POLLY_NONE;
}

/* From the surest to the weakest. */
enum clue {
  SHARE_BODY,
  BOTH_WRITE,
  SHARE_LOOP,
  ONE_WRITES,
  BOTH_READ,
  CLUE_COUNT
};

static int follow_clue(enum clue clue, const struct polly_piece *from,
                       int counter, const struct polly_piece *to, int level) {
  int shared = polly_shared_depth(from->statement, to->statement);
  if (clue == SHARE_BODY)
    return shared == from->statement->depth && shared == to->statement->depth
               ? counter
               : POLLY_NONE;
  if (clue == SHARE_LOOP)
    return shared > counter ? counter : POLLY_NONE;
  for (int i = 0; i <= from->work->op_count; i++)
    for (int j = 0; j <= to->work->op_count; j++) {
      int writes = (i == from->work->op_count) + (j == to->work->op_count);
      if (writes != (clue == BOTH_WRITE ? 2 : clue == ONE_WRITES))
        continue;
      int match = through(polly_work_reference(from->work, i), counter,
                          polly_work_reference(to->work, j), level);
      if (match != POLLY_NONE)
        return match;
    }
  return POLLY_NONE;
}

struct matching {
  struct polly_group group;
  uint64_t matched;
  int *counters;
  const polly_counters *taken;
};

static bool match_one_more(struct matching *m) {
  for (enum clue clue = 0; clue < CLUE_COUNT; clue++)
    POLLY_FOR_MEMBERS(to, m->group.members & ~m->matched) {
      POLLY_FOR_MEMBERS(from, m->matched) {
        int counter =
            follow_clue(clue, polly_member(m->group, from), m->counters[from],
                        polly_member(m->group, to), m->group.level);
        if (counter == POLLY_NONE ||
            (m->taken && (m->taken[to] & POLLY_BIT(counter))))
          continue;
        m->counters[to] = counter;
        m->matched |= POLLY_MEMBER(to);
        return true;
      }
    }
  return false;
}

uint64_t polly_group_match(struct polly_group group, int counter,
                           const polly_counters *taken, int *counters) {
  int main = polly_group_main(group);
  struct matching matching = {group, POLLY_MEMBER(main), counters, taken};
  counters[main] = counter;
  while (matching.matched != group.members && match_one_more(&matching))
    continue;
  return matching.matched;
}

const struct polly_axis *polly_plain_axis(struct polly_group group,
                                          const int *counters) {
  struct polly_arena *arena = group.graph->planner->arena;
  struct polly_axis *axis = POLLY_NEW(arena, struct polly_axis, 1);
  POLLY_FOR_MEMBERS(p, group.members) {
    polly_axis_bind(arena, axis, polly_member(group, p), counters[p], NULL);
  }
  return polly_group_signs(group, axis, POLLY_NONE) & POLLY_BACKWARD ? NULL
                                                                     : axis;
}

void polly_group_axes(struct polly_group group,
                      const struct polly_axis **axes) {
  const struct polly_piece *main = polly_member(group, polly_group_main(group));
  polly_counters taken[POLLY_MAX_PIECES] = {0};
  int counters[POLLY_MAX_PIECES];
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    axes[c] = NULL;
  /* Counters that move the output have the first pick. */
  for (int moves = 1; moves >= 0; moves--)
    for (int c = group.level; c < main->statement->depth; c++) {
      if ((int)(main->work->write->varies >> c & 1) != moves ||
          polly_group_match(group, c, taken, counters) != group.members)
        continue;
      axes[c] = polly_plain_axis(group, counters);
      POLLY_FOR_MEMBERS(p, axes[c] ? group.members : 0) {
        taken[p] |= POLLY_BIT(counters[p]);
      }
    }
}
