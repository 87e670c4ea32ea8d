/* The searches that lockdb is measured against: plain, but written to be fast. */
#ifndef BASELINE_QUEUE_BFS_H
#define BASELINE_QUEUE_BFS_H

#include <stddef.h>
#include <stdint.h>

enum { CODES = 10000, NO_TARGET = CODES, BFS_UNSEEN = -1, BFS_DEAD = -2 };

/* Fills the table of neighbours, once. */
void queue_bfs_init(void);

/* From 0000 on the standard lock. Stops once `target` is reached, and returns its distance or -1.
 */
int queue_bfs(const uint32_t *deadends, size_t count, uint32_t target, int16_t distance[CODES]);

/* For more wheels, where a table of neighbours would be too large to help. */
void queue_bfs_large(uint32_t codes, const uint32_t *deadends, size_t count, int16_t *distance,
                     uint32_t *queue);

#endif
