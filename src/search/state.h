/* What the searches share: the moves of a lock, the plan of a sweep, and its state. */
#ifndef SEARCH_STATE_H
#define SEARCH_STATE_H

#include "search/search.h"

/* Every move of a lock, worked out ahead, so that a search needs no division. */

/*
 * A move adds 0 to the detour if it leads away from the start and 2 if it leads back. With an odd
 * number of slots, the move between a wheel's two farthest digits adds 1.
 */
enum { MOVE_COSTS = 3 };

/* A code in the low half, and its digits, four bits each, in the high half. */
typedef uint64_t packed_code;

struct move {
    packed_code step; /* add it to make the move */
    uint32_t cost;
};

struct moves {
    struct move of[MAX_WHEELS][MAX_SLOTS][2]; /* by wheel, digit and way */
};

void moves_init(struct moves *moves, const struct lock *lock);
packed_code pack_code(const struct lock *lock, lockdb_code code);

static inline lockdb_code unpack_code(packed_code at)
{
    return (lockdb_code)at;
}

static inline uint32_t packed_digit(packed_code at, uint32_t wheel)
{
    return (uint32_t)(at >> (32 + 4 * wheel)) & 15;
}

/* Moves are numbered as lock_neighbours lists them. */
static inline const struct move *move_from(const struct moves *moves, packed_code at,
                                           uint32_t number)
{
    return &moves->of[number / 2][packed_digit(at, number / 2)][number % 2];
}

enum {
    ROW_WORDS = 16,
    ROW_BITS = 64 * ROW_WORDS,
    MAX_SHIFTS = 4 * MAX_WHEELS, /* up and down, each with and without wrapping */
    MAX_RINGS = 16,              /* three wheels of ten slots are at most 15 moves from the start */
};

struct row {
    uint64_t words[ROW_WORDS];
};

/* The codes in `mask` are one move from the codes `offset` bits further on. */
struct shift {
    struct row mask;
    int32_t offset;
};

struct plan {
    struct row whole;           /* the bits of a row that are codes */
    struct row ring[MAX_RINGS]; /* those whose inner wheels are this many moves from the start */
    struct row showing[MAX_WHEELS][MAX_SLOTS]; /* those with this digit on an inner wheel */
    struct shift shifts[MOVE_COSTS][MAX_SHIFTS];
    uint32_t shift_count[MOVE_COSTS];
    uint32_t rings, inner_wheels, row_codes, rows;
    uint8_t outward[MAX_WHEELS][MAX_SLOTS]; /* each wheel's digits, nearest to the start first */
    struct moves moves;
};

/* The first is needed once for locks of one size, and the second then for each start. */
void plan_for_size(struct plan *plan, const struct lock *lock);
void plan_for_start(struct plan *plan, const struct lock *lock);

struct seed {
    packed_code at;
    uint32_t distance;
};

struct search {
    struct plan plan;
    struct lock lock;
    void (*sweep)(struct search *search); /* settles a level; NULL for the reference search */

    /* While the search runs, `unreached` holds the live codes that are not settled yet. */
    struct detours table;
    uint32_t unsettled; /* how many those are; the driver counts them after level 0 */
    uint32_t level;     /* the detour being settled */

    /*
     * Seeds are the codes one move from a settled one, filed under the level that the move gives
     * them, modulo MOVE_COSTS. They stand either in rows, for a sweep, or in lists, for the queue.
     */
    struct row *seed_rows[MOVE_COSTS];
    struct seed *seed_lists[MOVE_COSTS];
    uint32_t seed_count[MOVE_COSTS], seed_capacity;
};

/* `unreached` has this many spare zero words at its end, so that its last row loads whole. */
enum { SPARE_WORDS = ROW_WORDS + 2 };

void sweep_portable(struct search *search);
void sweep_avx2(struct search *search);
void sweep_avx512(struct search *search);

/* Moves the seeds from rows to lists. False, with nothing moved, if they are too many. */
bool thin_take_seeds(struct search *search);

enum thin_outcome {
    THIN_FINISHED, /* no seed is left */
    THIN_PAUSED,   /* call again, after reporting progress */
    THIN_FLOODED,  /* the seeds grew too many and are back in their rows */
};

enum thin_outcome thin_settle(struct search *search);

#endif
