/* An access promises its alignment only where it runs, but new code also makes
 * it where another one runs, or with no lane on. */
#include "Shape.h"

static int dividing(int alignment, int64_t bytes) {
  while (bytes % alignment)
    alignment /= 2;
  return alignment;
}

void polly_level_alignments(struct group *group) {
  struct reference *all = group->references.at;
  int common = dividing(all->access->alignment, group->rows.growth);
  for (int i = 0; i < group->references.count; i++)
    common = dividing(common, all[i].access->alignment);
  for (int k = 0; k < group->rank; k++)
    common = dividing(common, polly_poly_content(group->strides[k], 0));
  for (int i = 0; i < group->references.count; i++)
    all[i].access->alignment = common;
}
