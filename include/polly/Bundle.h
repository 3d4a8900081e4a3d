/* The fields of a structure are far apart from lane to lane, but next to each
 * other. They move between memory and vectors together, as a bundle. Pricing
 * and emitting both ask here which ones do, and how. */
#ifndef POLLY_BUNDLE_H
#define POLLY_BUNDLE_H
#include "polly/Piece.h"
#include "polly/Target.h"

enum {
  POLLY_MAX_INTERLEAVE = 8, /* cells from one lane to the next */
  POLLY_FIELD_REACH = 256,
};

/* How many bytes `b` lies after `a`, or POLLY_FAR. Parameters are not looked
 * at, so this may guide a choice but proves nothing. */
long polly_distance(const struct polly_reference *a,
                    const struct polly_reference *b);
/* Are they in one loop body, and write fields of the same structure? */
bool polly_write_one_structure(const struct polly_piece *a,
                               const struct polly_piece *b);

/* The cells around one that a block also reads, or also writes, in the same
 * instances. Offsets count cells from that one. */
struct polly_fields {
  int bytes;
  long step; /* in bytes, from one lane to the next; may be POLLY_FAR */
  int lanes;
  bool used[2 * POLLY_FIELD_REACH + 1];
};

/* Returns the cell's index in `used`, or POLLY_NONE if it is out of reach. */
int polly_fields_add(struct polly_fields *fields, long bytes_away);
bool polly_fields_have(const struct polly_fields *fields, int offset);

struct polly_bundle {
  /* One access covers all lanes, and `count` is their distance. Otherwise each
   * lane has a row of `count` cells, a power of two, and rows are transposed.
   */
  bool is_interleaved;
  int first, count;
  int members;                /* how many of those cells are used */
  double transfers, shuffles; /* for each member */
};

/* The bundle of the cell at offset 0. It may have no other member. */
struct polly_bundle polly_bundle_of(const struct polly_fields *fields,
                                    const struct polly_target *target);

#endif
