/* A table as a self-contained SVG. */
#ifndef CLI_MAP_HEAT_MAP_H
#define CLI_MAP_HEAT_MAP_H

#include "cli/output/answers.h"

enum { MAX_MAP_CODES = 10000 };

/* `finding` gives the lock, and if it wants a route, the target too. */
void output_heat_map(const lockdb_info *set, const int32_t *entries, const struct finding *finding);

#endif
