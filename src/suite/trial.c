#include "suite/suite.h"

struct trial *trials_get(struct trials *trials, uint32_t worker)
{
    struct trial *trial = trials->of[worker];
    if (trial || !(trial = trials->of[worker] = allocate(1, sizeof *trial)))
        return trial;
    for (lockdb_code code = 0; code < CODES; code++) {
        for (uint32_t move = 0; move < MOVES; move++) {
            const uint32_t digit = wheel_digit(code, move / 2);
            const uint32_t turned = (digit + (move % 2 ? 9 : 1)) % 10;
            trial->next[code][move] = (uint16_t)(code + (turned - digit) * wheel_unit(move / 2));
        }
    }
    return trial;
}

void trials_free(struct trials *trials)
{
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        free(trials->of[worker]);
}

void trial_begin(struct trial *trial, const lockdb_code *list, size_t count, lockdb_code target)
{
    trial->list = list;
    trial->count = count;
    trial->target = target;
    memset(trial->dead, 0, sizeof trial->dead);
    for (size_t i = 0; i < count; i++)
        trial->dead[list[i]] = true;
    memcpy(trial->blocked, trial->dead, sizeof trial->dead);
    trial->right = search_breadth_first(trial, 0, NULL);
}

struct farthest trial_farthest(struct trial *trial, const lockdb_code *list, size_t count)
{
    trial_begin(trial, list, count, CODES);
    return (struct farthest){trial->queue[0][trial->right.visits - 1], trial->right.levels - 1};
}

uint32_t turns_between(lockdb_code from, lockdb_code to)
{
    uint32_t turns = 0;
    for (uint32_t wheel = 0; wheel < WHEELS; wheel++, from /= 10, to /= 10) {
        const uint32_t up = (to % 10 + 10 - from % 10) % 10;
        turns += MIN(up, 10 - up);
    }
    return turns;
}

static ALWAYS_INLINE struct outcome search(struct trial *trial, uint32_t faulty, turn_fn *turn)
{
    bool *blocked = trial->blocked;
    uint16_t *queue = trial->queue[0];
    const lockdb_code target = trial->target;
    struct outcome outcome = {.distance = -1};
    if (blocked[0] || blocked[target])
        return outcome;
    uint32_t tail = 1;
    queue[0] = 0;
    for (blocked[0] = true; outcome.visits < tail && !blocked[target]; outcome.levels++) {
        for (const uint32_t end = tail; outcome.visits < end && !blocked[target];
             outcome.visits++) {
            const lockdb_code code = queue[outcome.visits];
            uint32_t next[MOVES];
            uint32_t is_new[MOVES];
            /* All is loaded before anything is stored, so that no load waits for a store. */
            for (uint32_t move = 0; move < MOVES; move++) {
                next[move] = trial->next[code][move];
                next[move] = faulty >> move & 1 ? turn(move, code, next[move]) : next[move];
                is_new[move] = !blocked[next[move]];
            }
            for (uint32_t move = 0; move < MOVES; move++) {
                queue[tail] = (uint16_t)next[move];
                tail += is_new[move];
                blocked[next[move]] = true;
            }
        }
        outcome.backlog = MAX(outcome.backlog, tail - outcome.visits);
    }
    outcome.distance = blocked[target] ? outcome.levels : -1;
    return outcome;
}

struct outcome search_breadth_first(struct trial *trial, uint32_t faulty, turn_fn *turn)
{
    return faulty ? search(trial, faulty, turn) : search(trial, 0, NULL);
}
