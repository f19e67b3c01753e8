/* Each file of benchmarks registers its own. */
#ifndef BENCH_TOPICS_H
#define BENCH_TOPICS_H

#include "peers/peer.h"
#include "shim.h"

enum { SEED = 1 };

void add_frame_benchmarks(void);
void add_query_benchmarks(void);
void add_world_benchmarks(void);

#endif
