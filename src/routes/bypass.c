#include "routes/bypass.h"

#include "base/progress.h"

enum { CODES_PER_REPORT = 1 << 16 };

/* All zero until the code is reached, so each distance is kept plus one. */
struct node {
    int32_t moves;        /* from the start */
    int32_t place;        /* where its way leaves the route */
    int32_t moves_around; /* from the start, without the route's code at that place */
};

struct queue {
    lockdb_code *codes;
    uint32_t next, end;
};

struct bypass {
    const struct bypass_question *question;
    const struct lock *lock;
    lockdb_code *route;
    struct node *nodes;
    struct queue direct, around; /* in order of those two distances */
    /* A segment tree over the places: a place's way round is the least on its way to the root. */
    int32_t *least;
    size_t places;
};

static bool is_on_route(const struct bypass *all, lockdb_code code)
{
    return all->route[all->nodes[code].place] == code;
}

static lockdb_status report(const struct bypass *all, const char *stage, lockdb_error *error)
{
    if (all->direct.next % CODES_PER_REPORT != 0)
        return LOCKDB_OK;
    return progress_report(all->question->options, stage, all->direct.next,
                           all->question->from->row.info.reachable, error);
}

static lockdb_status label_codes(struct bypass *all, lockdb_error *error)
{
    struct queue *queue = &all->direct;
    const int32_t last = all->question->distance;
    for (int32_t place = 0; place <= last; place++)
        all->nodes[all->route[place]] = (struct node){.moves = place + 1, .place = place};
    for (queue->codes[queue->end++] = all->route[0]; queue->next < queue->end;) {
        const lockdb_code code = queue->codes[queue->next++];
        const struct node node = all->nodes[code];
        lockdb_code neighbours[MAX_NEIGHBOURS];
        TRY(report(all, "labelling", error));
        if (node.place < last && is_on_route(all, code))
            queue->codes[queue->end++] = all->route[node.place + 1];
        for (uint32_t i =
                 lock_live_neighbours(all->lock, all->question->deadends, code, neighbours);
             i-- > 0;) {
            if (all->nodes[neighbours[i]].moves > 0)
                continue;
            all->nodes[neighbours[i]] = (struct node){.moves = node.moves + 1, .place = node.place};
            queue->codes[queue->end++] = neighbours[i];
        }
    }
    queue->next = 0;
    return LOCKDB_OK;
}

/* A way that comes to `code` in so many moves goes round the places from `first` up to `end`. */
static lockdb_status offer(struct bypass *all, int32_t first, int32_t end, int32_t moves,
                           lockdb_code code, lockdb_error *error)
{
    if (first >= end)
        return LOCKDB_OK;
    int32_t onward;
    TRY(table_entry(all->question->to, code, &onward, error));
    int32_t *least = all->least;
    for (size_t low = all->places + (size_t)first, high = all->places + (size_t)end; low < high;
         low = (low + 1) / 2, high /= 2) {
        if (low % 2)
            least[low] = MIN(least[low], moves + onward);
        if (high % 2)
            least[high - 1] = MIN(least[high - 1], moves + onward);
    }
    return LOCKDB_OK;
}

static void reach_around(struct bypass *all, lockdb_code code, int32_t moves)
{
    if (all->nodes[code].moves_around > 0 || is_on_route(all, code))
        return;
    all->nodes[code].moves_around = moves + 1;
    all->around.codes[all->around.end++] = code;
}

/* The moves from a code, reached by its own shortest way, to those with a higher label. */
static lockdb_status go_on_directly(struct bypass *all, lockdb_error *error)
{
    const lockdb_code code = all->direct.codes[all->direct.next++];
    const struct node node = all->nodes[code];
    lockdb_code neighbours[MAX_NEIGHBOURS];
    for (uint32_t i = lock_live_neighbours(all->lock, all->question->deadends, code, neighbours);
         i-- > 0;) {
        const int32_t place = all->nodes[neighbours[i]].place;
        if (place <= node.place)
            continue;
        TRY(offer(all, node.place + 1, place, node.moves, neighbours[i], error));
        reach_around(all, neighbours[i], node.moves);
    }
    return report(all, "going round", error);
}

/* The moves from a code that was reached without the place where it leaves the route. */
static lockdb_status go_on_around(struct bypass *all, lockdb_error *error)
{
    const lockdb_code code = all->around.codes[all->around.next++];
    const struct node node = all->nodes[code];
    lockdb_code neighbours[MAX_NEIGHBOURS];
    for (uint32_t i = lock_live_neighbours(all->lock, all->question->deadends, code, neighbours);
         i-- > 0;) {
        const int32_t place = all->nodes[neighbours[i]].place;
        if (place == node.place)
            reach_around(all, neighbours[i], node.moves_around);
        else if (place > node.place)
            TRY(offer(all, node.place, node.place + 1, node.moves_around, neighbours[i], error));
    }
    return LOCKDB_OK;
}

/* Taking the nearer code of the two queues makes each first arrival a shortest one. */
static bool is_direct_next(const struct bypass *all)
{
    const struct queue *direct = &all->direct;
    const struct queue *around = &all->around;
    return around->next == around->end ||
           (direct->next < direct->end && all->nodes[direct->codes[direct->next]].moves <=
                                              all->nodes[around->codes[around->next]].moves_around);
}

static lockdb_status search(struct bypass *all, int32_t *around, lockdb_error *error)
{
    lockdb_answer answer;
    TRY(table_explain(all->question->from, all->question->to->lock->start, &answer, &all->route,
                      error));
    TRY(label_codes(all, error));
    for (size_t i = 0; i < 2 * all->places; i++)
        all->least[i] = NO_WAY;
    while (all->direct.next < all->direct.end || all->around.next < all->around.end)
        TRY(is_direct_next(all) ? go_on_directly(all, error) : go_on_around(all, error));
    for (size_t i = 2; i < 2 * all->places; i++)
        all->least[i] = MIN(all->least[i], all->least[i / 2]);
    memcpy(around, all->least + all->places, all->places * sizeof *around);
    return LOCKDB_OK;
}

lockdb_status find_bypasses(const struct bypass_question *question, int32_t *around,
                            lockdb_error *error)
{
    struct bypass all = {question, question->from->lock, .places = (size_t)question->distance};
    /* Pages that are never touched take no memory. */
    all.nodes = allocate_zeroed(all.lock->codes, sizeof *all.nodes);
    all.direct.codes = allocate(all.lock->codes, sizeof *all.direct.codes);
    all.around.codes = allocate(all.lock->codes, sizeof *all.around.codes);
    all.least = allocate(2 * all.places, sizeof *all.least);
    const lockdb_status status = all.nodes && all.direct.codes && all.around.codes && all.least
                                     ? search(&all, around, error)
                                     : FAIL_NO_MEMORY(error);
    free(all.nodes);
    free(all.direct.codes);
    free(all.around.codes);
    free(all.least);
    free(all.route);
    return status;
}
