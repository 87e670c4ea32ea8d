#include "input/questions/pieces.h"

#include "base/memory.h"
#include "base/pool.h"

enum {
    PIECE_BYTES = 60 << 10,
    MOST_ROWS = PIECE_BYTES / 2, /* in a piece: each has a byte and a line end */
    WINDOW_BYTES = 2 << 20,
    MOST_THREADS = 4, /* reading and answering are a third of the work, and stay with the owner */
    RING = 2 * MOST_THREADS,
};

struct piece {
    struct task task;
    struct questions questions;
    splitter_fn *split;
    bool is_plain;
};

struct pieces {
    struct questions *questions;
    splitter_fn *split;
    struct input_options options; /* of a piece */
    struct pool *pool;
    uint64_t resume_at; /* the bytes of the file to wait for, after a piece was dropped */
    struct piece *ring; /* made when first needed */
    size_t sent, taken;
};

static void stay_silent(const char *message)
{
    (void)message;
}

/* A piece's batch cannot fill up, so only an odd row makes it ask. */
static lockdb_status refuse(void *context, struct batch *batch, lockdb_error *error)
{
    (void)context;
    (void)batch;
    (void)error;
    return LOCKDB_STOPPED;
}

struct pieces *pieces_new(struct questions *questions, splitter_fn *split)
{
    const uint32_t jobs = MIN(pool_jobs(questions->options->jobs), MOST_THREADS);
    struct pieces *pieces = jobs > 1 ? allocate(1, sizeof *pieces) : NULL;
    if (!pieces)
        return NULL;
    *pieces = (struct pieces){questions, split, *questions->options, .pool = pool_new(jobs)};
    pieces->options.warn = stay_silent;
    text_reserve(&questions->text, WINDOW_BYTES);
    return pieces;
}

void pieces_free(struct pieces *pieces)
{
    if (!pieces)
        return;
    pool_free(pieces->pool);
    for (size_t i = 0; pieces->ring && i < RING; i++)
        questions_free(&pieces->ring[i].questions);
    free(pieces->ring);
    free(pieces);
}

static bool make_ring(struct pieces *pieces)
{
    const struct opening *opening = &pieces->questions->opening;
    pieces->ring = allocate_zeroed(RING, sizeof *pieces->ring);
    for (size_t i = 0; pieces->ring && i < RING; i++) {
        struct questions *own = &pieces->ring[i].questions;
        own->options = &pieces->options;
        own->answer = refuse;
        own->opening.header = opening->header;
        own->opening.csv = (struct csv){.options = own->options,
                                        .keeps_gaps = opening->csv.keeps_gaps,
                                        .takes_surplus = opening->csv.takes_surplus};
        if (!batch_reserve(own, MOST_ROWS + 1) ||
            csv_set_width(&own->opening.csv, opening->csv.width, NULL) != LOCKDB_OK)
            return false;
    }
    return pieces->ring && pieces->pool;
}

static void split_piece(struct task *task, uint32_t worker)
{
    (void)worker;
    struct piece *piece = (struct piece *)task;
    const struct csv *csv = &piece->questions.opening.csv;
    const bool had_warned = csv->has_warned;
    piece->is_plain = piece->split(&piece->questions) == LOCKDB_OK && csv->has_warned == had_warned;
}

static void send(struct pieces *pieces, struct excerpt lines)
{
    const struct csv *csv = &pieces->questions->opening.csv;
    struct piece *piece = &pieces->ring[pieces->sent++ % RING];
    struct questions *own = &piece->questions;
    own->text = text_over(lines); /* its place then counts its lines */
    own->text.may_use_avx2 = csv->text->may_use_avx2;
    own->status = LOCKDB_OK;
    own->batch.count = 0;
    own->opening.csv.has_warned = csv->has_warned;
    csv_start(&own->opening.csv, &own->text, csv->separator);
    piece->split = pieces->split;
    piece->task.run = split_piece;
    pool_submit(pieces->pool, &piece->task);
}

/* A splitter may load bytes past its end, and those must not be where the next read lands. */
static bool holds_piece(const struct text *text, const char *begin)
{
    return (const char *)text->end - begin >= PIECE_BYTES + TEXT_SLACK;
}

/* Sends off pieces from `next` on while there is room for them. Returns where they end. */
static const char *send_more(struct pieces *pieces, const char *next)
{
    struct text *text = &pieces->questions->text;
    while (pieces->sent - pieces->taken < 2 * (size_t)pool_workers(pieces->pool)) {
        while (!holds_piece(text, next)) {
            if (!text_read_ahead(text))
                return next;
        }
        const char *end = next + PIECE_BYTES;
        while (end > next && end[-1] != '\n')
            end--;
        if (end == next)
            break;
        send(pieces, between(next, end));
        next = end;
    }
    return next;
}

lockdb_status pieces_split(struct pieces *pieces)
{
    struct questions *questions = pieces->questions;
    struct text *text = &questions->text;
    struct csv *csv = &questions->opening.csv;
    if (!holds_piece(text, csv->next) || bytes_taken(text->source) < pieces->resume_at)
        return LOCKDB_OK;
    if (!pieces->ring && !make_ring(pieces)) {
        pieces->resume_at = UINT64_MAX;
        return LOCKDB_OK;
    }
    text_arrive(text, csv->next);
    const char *done = csv->next;
    uint64_t line = text->place.line;
    bool goes_on = true;
    for (const char *next = send_more(pieces, done); pieces->taken < pieces->sent;) {
        struct piece *piece = &pieces->ring[pieces->taken++ % RING];
        pool_wait(pieces->pool, &piece->task);
        goes_on = goes_on && piece->is_plain &&
                  batch_add_all(questions, &piece->questions.batch) == LOCKDB_OK;
        if (goes_on) {
            done = (const char *)piece->questions.text.end;
            line += piece->questions.text.place.line;
            next = send_more(pieces, next);
        }
    }
    if (holds_piece(text, done))
        pieces->resume_at = bytes_taken(text->source) + WINDOW_BYTES;
    if (done == csv->next)
        return questions->status;
    TRY(batch_hand_over(questions));
    text_jump_to_line(text, done, line);
    csv_start(csv, text, csv->separator);
    return LOCKDB_OK;
}
