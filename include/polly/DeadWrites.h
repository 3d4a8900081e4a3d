/* Dropping the iterations whose results nobody sees (polly-dce). */
#ifndef POLLY_DEADWRITES_H
#define POLLY_DEADWRITES_H
#include "polly/Scop.h"

/* Removes from the domains the instances whose write is overwritten before it
 * is read. Like the steps of Normalise.h, returns how many changes it made. */
int polly_drop_dead_writes(struct polly_scop *scop, unsigned long quota);

#endif
