#include "support/oracle.h"

static uint32_t count_codes(lockdb_lock lock)
{
    uint32_t codes = 1;
    for (uint32_t wheel = 0; wheel < lock.wheels; wheel++)
        codes *= lock.slots;
    return codes;
}

size_t list_neighbours(lockdb_lock lock, lockdb_code code, lockdb_code *out)
{
    size_t count = 0;
    for (uint32_t wheel = 0, unit = 1; wheel < lock.wheels; wheel++, unit *= lock.slots) {
        const uint32_t digit = code / unit % lock.slots;
        const lockdb_code rest = code - digit * unit;
        out[count++] = rest + (digit + 1) % lock.slots * unit;
        if (lock.slots > 2)
            out[count++] = rest + (digit + lock.slots - 1) % lock.slots * unit;
    }
    return count;
}

bool is_one_move(lockdb_lock lock, lockdb_code from, lockdb_code to)
{
    lockdb_code near[16];
    bool is_found = false;
    for (size_t i = list_neighbours(lock, from, near); i-- > 0;)
        is_found |= near[i] == to;
    return is_found;
}

/* Takes over `deadends`. */
static struct puzzle solve(lockdb_lock lock, lockdb_code *deadends, size_t count)
{
    const uint32_t codes = count_codes(lock);
    int32_t *entries = must(malloc(codes * sizeof *entries));
    lockdb_code *queue = must(malloc(codes * sizeof *queue));
    memset(entries, 0xff, codes * sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[deadends[i]] = LOCKDB_DEADEND;
    size_t tail = 0;
    if (entries[lock.start] != LOCKDB_DEADEND) {
        entries[lock.start] = 0;
        queue[tail++] = lock.start;
    }
    for (size_t head = 0; head < tail; head++) {
        lockdb_code near[16];
        for (size_t i = list_neighbours(lock, queue[head], near); i-- > 0;) {
            if (entries[near[i]] == LOCKDB_UNREACHED) {
                entries[near[i]] = entries[queue[head]] + 1;
                queue[tail++] = near[i];
            }
        }
    }
    free(queue);
    struct puzzle puzzle = {{lock, deadends, count}, codes, entries, NULL};
    puzzle.deadends = deadends;
    return puzzle;
}

static lockdb_code *room_for(size_t count)
{
    return must(calloc(count + 1, sizeof(lockdb_code)));
}

struct puzzle puzzle_of(lockdb_lock lock, const lockdb_code *deadends, size_t count)
{
    lockdb_code *copy = room_for(count);
    for (size_t i = 0; i < count; i++)
        copy[i] = deadends[i];
    return solve(lock, copy, count);
}

struct puzzle puzzle_random(lockdb_lock lock, size_t count)
{
    lockdb_code *deadends = room_for(count);
    for (size_t i = 0; i < count; i += deadends[i] != lock.start)
        deadends[i] = random_below(count_codes(lock));
    return solve(lock, deadends, count);
}

struct puzzle puzzle_dense(lockdb_lock lock, uint32_t percent)
{
    const uint32_t codes = count_codes(lock);
    lockdb_code *deadends = room_for(codes);
    size_t count = 0;
    for (lockdb_code code = 0; code < codes; code++) {
        if (code != lock.start && random_below(100) < percent)
            deadends[count++] = code;
    }
    return solve(lock, deadends, count);
}

struct puzzle puzzle_maze(size_t number)
{
    static const char *const names[MAZES] = {
        "data/mazes/corridor-196.txt", "data/mazes/corridor-624.txt", "data/mazes/snake-3392.txt"};
    FILE *file = must(fopen(source_path(names[number]).text, "r"));
    lockdb_code *deadends = room_for(10000);
    size_t count = 0;
    for (char line[16]; fgets(line, sizeof line, file);)
        deadends[count++] = (lockdb_code)strtoul(line, NULL, 10);
    fclose(file);
    return solve((lockdb_lock)LOCKDB_STANDARD_LOCK, deadends, count);
}

/* Each wheel lays the corridor so far on its even digits, and joins copies at alternate ends. */
struct puzzle puzzle_snake(uint32_t wheels)
{
    const lockdb_lock lock = {wheels, 10, 0};
    const uint32_t codes = count_codes(lock);
    bool *is_open = must(calloc(codes, sizeof *is_open));
    is_open[0] = true;
    lockdb_code end = 0;
    for (size_t unit = 1; unit < codes; end += 8 * (uint32_t)unit, unit *= 10) {
        for (size_t digit = 2; digit <= 8; digit += 2) {
            memcpy(is_open + digit * unit, is_open, unit * sizeof *is_open);
            is_open[(digit - 1) * unit + (digit % 4 ? end : 0)] = true;
        }
    }
    lockdb_code *deadends = room_for(codes);
    size_t count = 0;
    for (lockdb_code code = 0; code < codes; code++) {
        if (!is_open[code])
            deadends[count++] = code;
    }
    free(is_open);
    return solve(lock, deadends, count);
}

void puzzle_free(struct puzzle *puzzle)
{
    free(puzzle->entries);
    free(puzzle->deadends);
}

lockdb_lock random_lock(uint32_t max_codes)
{
    for (;;) {
        lockdb_lock lock = {.wheels = 1 + random_below(8)};
        lock.slots = 2 + random_below(9);
        lock.start = random_below(count_codes(lock));
        if (count_codes(lock) <= max_codes)
            return lock;
    }
}

lockdb_answer puzzle_answer(const struct puzzle *puzzle, lockdb_code target)
{
    const int32_t *entries = puzzle->entries;
    if (entries[target] >= 0)
        return (lockdb_answer){entries[target], LOCKDB_REACHED};
    if (entries[puzzle->set.lock.start] == LOCKDB_DEADEND)
        return (lockdb_answer){-1, LOCKDB_START_DEAD};
    if (entries[target] == LOCKDB_DEADEND)
        return (lockdb_answer){-1, LOCKDB_TARGET_DEAD};
    lockdb_code near[16];
    for (size_t i = list_neighbours(puzzle->set.lock, target, near); i-- > 0;) {
        if (entries[near[i]] != LOCKDB_DEADEND)
            return (lockdb_answer){-1, LOCKDB_CUT_OFF};
    }
    return (lockdb_answer){-1, LOCKDB_ENCLOSED};
}

lockdb_code puzzle_farthest(const struct puzzle *puzzle)
{
    lockdb_code farthest = 0;
    for (lockdb_code code = 0; code < puzzle->codes; code++)
        farthest = puzzle->entries[code] > puzzle->entries[farthest] ? code : farthest;
    return farthest;
}

/* By the textbook sum over each code's nearer neighbours. */
double *puzzle_count_routes(const struct puzzle *puzzle)
{
    const int32_t *entries = puzzle->entries;
    double *routes = must(calloc(puzzle->codes, sizeof *routes));
    routes[puzzle->set.lock.start] = entries[puzzle->set.lock.start] == 0;
    for (int32_t moves = 1, most = entries[puzzle_farthest(puzzle)]; moves <= most; moves++) {
        for (lockdb_code code = 0; code < puzzle->codes; code++) {
            if (entries[code] != moves)
                continue;
            lockdb_code near[16];
            for (size_t i = list_neighbours(puzzle->set.lock, code, near); i-- > 0;)
                routes[code] += entries[near[i]] == moves - 1 ? routes[near[i]] : 0;
        }
    }
    return routes;
}

void assert_answer(const struct puzzle *puzzle, lockdb_code target, lockdb_answer answer,
                   const lockdb_code *route)
{
    const lockdb_answer due = puzzle_answer(puzzle, target);
    assert_int_equal(answer.distance, due.distance);
    assert_int_equal(answer.reason, due.reason);
    assert_int_equal(route != NULL, due.distance >= 0);
    if (!route)
        return;
    assert_int_equal(route[0], puzzle->set.lock.start);
    assert_int_equal(route[due.distance], target);
    for (int32_t step = 1; step <= due.distance; step++) {
        assert_true(is_one_move(puzzle->set.lock, route[step - 1], route[step]));
        assert_int_not_equal(puzzle->entries[route[step]], LOCKDB_DEADEND);
    }
}

static bool touches_one_open(lockdb_lock lock, const bool *is_open, lockdb_code code)
{
    lockdb_code near[16];
    size_t open = 0;
    for (size_t i = list_neighbours(lock, code, near); i-- > 0;)
        open += is_open[near[i]];
    return !is_open[code] && open == 1;
}

struct puzzle puzzle_branching(lockdb_lock lock, uint32_t holes)
{
    uint32_t codes = 1;
    for (uint32_t wheel = 0; wheel < lock.wheels; wheel++)
        codes *= lock.slots;
    bool *is_open = must(calloc(codes, sizeof *is_open));
    lockdb_code *stack = must(calloc(codes, sizeof *stack));
    size_t depth = 0;
    is_open[stack[depth++] = lock.start] = true;
    while (depth > 0) {
        lockdb_code near[16];
        size_t choices = 0;
        for (size_t i = 0, count = list_neighbours(lock, stack[depth - 1], near); i < count; i++) {
            if (touches_one_open(lock, is_open, near[i]))
                near[choices++] = near[i];
        }
        if (choices == 0)
            depth--;
        else
            is_open[stack[depth++] = near[random_below((uint32_t)choices)]] = true;
    }
    for (; holes > 0; holes--)
        is_open[random_below(codes)] = true;
    for (lockdb_code code = 0; code < codes; code++) {
        if (!is_open[code])
            stack[depth++] = code;
    }
    const struct puzzle puzzle = puzzle_of(lock, stack, depth);
    free(stack);
    free(is_open);
    return puzzle;
}
