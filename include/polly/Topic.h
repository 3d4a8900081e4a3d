/* What the tests of a run-time check are about. */
#ifndef POLLY_TOPIC_H
#define POLLY_TOPIC_H
#include "polly/Detect.h"
#include "polly/Names.h"
#include "polly/Plan.h"

struct polly_topic {
  enum polly_topic_kind {
    POLLY_TOPIC_WORK,     /* there is enough to gain */
    POLLY_TOPIC_SIZES,    /* the parameters lie in `set` */
    POLLY_TOPIC_PREMISE,  /* `premise` holds */
    POLLY_TOPIC_OVERFLOW, /* integers stay in range */
    POLLY_TOPIC_LOADS,    /* what the check loaded stays as it is */
    POLLY_TOPIC_SHAPE,    /* the cells of `first` are distinct */
    POLLY_TOPIC_APART,    /* `first` and `second` share no byte */
    POLLY_TOPIC_CROWDING, /* the rows fit into L1 together */
    POLLY_TOPIC_MEANS,    /* scratch memory and threads can be had */
  } kind;
  isl_set *set;
  const struct polly_premise *premise;
  const struct polly_footprint *first, *second;
  bool is_tested; /* it did not turn out to hold always */
};
/* The first is always the work. */
typedef POLLY_LIST(struct polly_topic) polly_topic_list;

/* Puts a region's topics into words. */
struct polly_speaker {
  struct polly_sources *sources;
  const struct polly_region *region;
  const struct polly_plan *plan;
};

/* What must hold, as a clause. */
const char *polly_topic_text(const struct polly_speaker *speaker,
                             const struct polly_topic *topic);

/* The conditions that ordinary calls might fail, in one clause; NULL if there
 * are none. */
const char *polly_topics_summary(const struct polly_speaker *speaker,
                                 polly_topic_list topics);

typedef POLLY_LIST(const char *) polly_text_list;
polly_text_list polly_topics_in_full(const struct polly_speaker *speaker,
                                     polly_topic_list topics);

/* The name of the array at the origin `base`. */
const char *polly_base_name(const struct polly_speaker *speaker, int base);

#endif
