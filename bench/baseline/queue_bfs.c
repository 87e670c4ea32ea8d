#include "baseline/queue_bfs.h"

#include <string.h>

static uint16_t neighbours[CODES][8];

static inline uint32_t turn_up(uint32_t code, uint32_t digit, uint32_t stride)
{
    return digit == 9 ? code - 9 * stride : code + stride;
}

static inline uint32_t turn_down(uint32_t code, uint32_t digit, uint32_t stride)
{
    return digit == 0 ? code + 9 * stride : code - stride;
}

void queue_bfs_init(void)
{
    for (uint32_t code = 0; code < CODES; code++) {
        uint16_t *next = neighbours[code];
        for (uint32_t stride = 1; stride < CODES; stride *= 10) {
            *next++ = (uint16_t)turn_up(code, code / stride % 10, stride);
            *next++ = (uint16_t)turn_down(code, code / stride % 10, stride);
        }
    }
}

int queue_bfs(const uint32_t *deadends, size_t count, uint32_t target, int16_t distance[CODES])
{
    uint16_t queue[CODES];
    memset(distance, 0xff, CODES * sizeof *distance);
    for (size_t i = 0; i < count; i++)
        distance[deadends[i]] = BFS_DEAD;
    if (distance[0] == BFS_DEAD || (target != NO_TARGET && distance[target] == BFS_DEAD))
        return -1;
    distance[0] = 0;
    queue[0] = 0;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        if (target != NO_TARGET && distance[target] >= 0)
            return distance[target];
        const uint16_t code = queue[head];
        const int16_t further = (int16_t)(distance[code] + 1);
        for (size_t i = 0; i < 8; i++) {
            const uint16_t next = neighbours[code][i];
            if (distance[next] == BFS_UNSEEN) {
                distance[next] = further;
                queue[tail++] = next;
            }
        }
    }
    return -1;
}

void queue_bfs_large(uint32_t codes, const uint32_t *deadends, size_t count, int16_t *distance,
                     uint32_t *queue)
{
    memset(distance, 0xff, codes * sizeof *distance);
    for (size_t i = 0; i < count; i++)
        distance[deadends[i]] = BFS_DEAD;
    if (distance[0] == BFS_DEAD)
        return;
    distance[0] = 0;
    queue[0] = 0;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const uint32_t code = queue[head];
        const int16_t further = (int16_t)(distance[code] + 1);
        for (uint32_t stride = 1, rest = code; stride < codes; stride *= 10, rest /= 10) {
            const uint32_t next[] = {turn_up(code, rest % 10, stride),
                                     turn_down(code, rest % 10, stride)};
            for (size_t i = 0; i < 2; i++) {
                if (distance[next[i]] == BFS_UNSEEN) {
                    distance[next[i]] = further;
                    queue[tail++] = next[i];
                }
            }
        }
    }
}
