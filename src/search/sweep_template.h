/*
 * The bitset kernel, included once for each vector width. Define first:
 *
 *     SWEEP          the function's name
 *     VECTOR_BYTES   16, 32 or 64
 *     TARGET         attributes that turn the instructions on, or nothing
 *
 * A sweep visits the rows outward from the start, so each row has all its seeds for this level by
 * the time its turn comes, and one pass settles the level.
 */
#include "search/state.h"

#define INLINE static ALWAYS_INLINE TARGET

typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES)));

enum { LANES = VECTOR_BYTES / 8, VECTORS = ROW_WORDS / LANES };

/* A row in registers. */
typedef struct {
    vector part[VECTORS];
} wide_row;

/* A row in memory with a row's room on each side, so that it can be loaded at any shift. */
struct shifter {
    _Alignas(64) uint64_t words[3 * ROW_WORDS];
};

INLINE wide_row load(const uint64_t *words)
{
    wide_row row;
    for (size_t i = 0; i < VECTORS; i++) {
        vector part;
        memcpy(&part, words + i * LANES, sizeof part);
        row.part[i] = part;
    }
    return row;
}

INLINE void store(uint64_t *words, wide_row row)
{
    for (size_t i = 0; i < VECTORS; i++) {
        const vector part = row.part[i];
        memcpy(words + i * LANES, &part, sizeof part);
    }
}

/* The 1,024 bits from `bit` on. It reads one word beyond them. */
INLINE wide_row load_from(const uint64_t *words, size_t bit)
{
    wide_row low = load(words + bit / 64);
    const wide_row high = load(words + bit / 64 + 1);
    const uint64_t skip = bit % 64;
    if (skip != 0) {
        for (size_t i = 0; i < VECTORS; i++)
            low.part[i] = low.part[i] >> skip | high.part[i] << (64 - skip);
    }
    return low;
}

INLINE wide_row both(wide_row a, wide_row b)
{
    for (size_t i = 0; i < VECTORS; i++)
        a.part[i] &= b.part[i];
    return a;
}

INLINE wide_row either(wide_row a, wide_row b)
{
    for (size_t i = 0; i < VECTORS; i++)
        a.part[i] |= b.part[i];
    return a;
}

INLINE wide_row differing(wide_row a, wide_row b)
{
    for (size_t i = 0; i < VECTORS; i++)
        a.part[i] ^= b.part[i];
    return a;
}

INLINE bool is_empty(wide_row row)
{
    for (size_t i = 1; i < VECTORS; i++)
        row.part[0] |= row.part[i];
    uint64_t any = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        any |= row.part[0][lane];
    return any == 0;
}

INLINE void add_to(struct row *row, wide_row more)
{
    store(row->words, either(load(row->words), more));
}

/* Where the inner wheels' moves of one cost lead from the codes in `from`. */
INLINE wide_row turn_inner(const struct plan *plan, uint32_t cost, const struct shifter *from)
{
    wide_row to = {0};
    for (uint32_t i = 0; i < plan->shift_count[cost]; i++) {
        const struct shift *shift = &plan->shifts[cost][i];
        const int32_t bit = ROW_BITS + shift->offset;
        to = either(to, both(load_from(from->words, (size_t)bit), load(shift->mask.words)));
    }
    return to;
}

/*
 * The open codes that the seeds reach by moving outward; `shifter` is left holding them. Outward
 * moves have no cycle, so iterating ends at the same answer from any guess. The best guess for
 * level 0 is that nearly everything is reached; for the others, nearly nothing.
 */
INLINE wide_row spread(const struct search *search, wide_row seeds, wide_row open,
                       struct shifter *shifter)
{
    wide_row guess = search->level == 0 ? open : seeds;
    store(shifter->words + ROW_WORDS, guess);
    if (is_empty(differing(seeds, open)))
        return seeds;
    for (;;) {
        const wide_row next = either(seeds, both(open, turn_inner(&search->plan, 0, shifter)));
        if (is_empty(differing(next, guess)))
            return guess;
        guess = next;
        store(shifter->words + ROW_WORDS, guess);
    }
}

/* Takes the row in `shifter` out of the unsettled codes. A row starts at any bit of a word. */
INLINE void settle(struct search *search, lockdb_code first, const struct shifter *shifter)
{
    uint64_t *unsettled = search->table.unreached + first / 64;
    const uint64_t *row = shifter->words + ROW_WORDS;
    store(unsettled, differing(load(unsettled), load_from(shifter->words, ROW_BITS - first % 64)));
    unsettled[ROW_WORDS] ^= row[ROW_WORDS - 1] >> 1 >> (63 - first % 64);

    const uint32_t level = search->level;
    const struct detours table = search->table; /* a copy can stay in registers */
    uint32_t count = 0;
    for (uint32_t i = 0; level > 0 && i < ROW_WORDS; i++) {
        for (uint64_t word = row[i]; word; word &= word - 1, count++)
            set_detour(&table, first + 64 * i + lowest_bit(word), level);
    }
    search->unsettled -= count;
}

INLINE void note_farthest(struct search *search, wide_row reached, uint32_t outer_turns)
{
    const int32_t base = (int32_t)(search->level + outer_turns);
    for (int32_t ring = (int32_t)search->plan.rings - 1;
         ring >= 0 && base + ring > search->table.max_distance; ring--) {
        if (!is_empty(both(reached, load(search->plan.ring[ring].words))))
            search->table.max_distance = base + ring;
    }
}

INLINE void sweep_row(struct search *search, const uint8_t rank[MAX_WHEELS],
                      struct row *const seed_rows[MOVE_COSTS], struct shifter *shifter)
{
    const struct plan *plan = &search->plan;
    const struct lock *lock = &search->lock;
    uint32_t row = 0;
    for (uint32_t wheel = lock->wheels; wheel-- > plan->inner_wheels;)
        row = row * lock->slots + plan->outward[wheel][rank[wheel]];
    const lockdb_code first = row * plan->row_codes;

    wide_row seeds = load(seed_rows[0][row].words);
    if (is_empty(seeds))
        return;
    store(seed_rows[0][row].words, (wide_row){0});
    const wide_row open = both(load_from(search->table.unreached, first), load(plan->whole.words));
    seeds = both(seeds, open);
    if (is_empty(seeds))
        return;

    const wide_row reached = spread(search, seeds, open, shifter);
    settle(search, first, shifter);
    if (!is_empty(differing(reached, open))) {
        for (uint32_t cost = 1; cost < MOVE_COSTS; cost++)
            add_to(&seed_rows[cost][row], turn_inner(plan, cost, shifter));
    }

    uint32_t outer_turns = 0;
    for (uint32_t wheel = plan->inner_wheels; wheel < lock->wheels; wheel++) {
        const uint32_t digit = plan->outward[wheel][rank[wheel]];
        outer_turns += lock->turns[wheel][digit];
        for (uint32_t way = 0; way < 2; way++) {
            const struct move *move = &plan->moves.of[wheel][digit][way];
            const uint32_t next = (first + unpack_code(move->step)) / plan->row_codes;
            add_to(&seed_rows[move->cost][next], reached);
        }
    }
    note_farthest(search, reached, outer_turns);
}

TARGET void SWEEP(struct search *search)
{
    struct row *seed_rows[MOVE_COSTS]; /* by the cost of the move that leads there */
    for (uint32_t cost = 0; cost < MOVE_COSTS; cost++)
        seed_rows[cost] = search->seed_rows[(search->level + cost) % MOVE_COSTS];

    struct shifter shifter = {{0}};
    uint8_t rank[MAX_WHEELS + 1] = {0}; /* an odometer over the outer wheels' outward orders */
    while (rank[search->lock.wheels] == 0) {
        sweep_row(search, rank, seed_rows, &shifter);
        for (uint32_t wheel = search->plan.inner_wheels; ++rank[wheel] == search->lock.slots;
             wheel++)
            rank[wheel] = 0;
    }
}
