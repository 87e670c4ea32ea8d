/*
 * Splits rows or lines on several threads. The window is cut at line feeds into pieces, each piece
 * is split as if it were a whole text, and the rows join the batch in order.
 *
 * A cut may fall inside a row, but then the piece before it ends with a quote or a bracket open. A
 * piece with that or anything else to report is dropped, with those after it, and the caller goes
 * on from where it began. So the rows and the errors are always those of one thread.
 */
#include "cli/input/questions/batch.h"

#include "base/pool.h"

enum {
    PIECE_BYTES = 60 << 10,
    MOST_ROWS = PIECE_BYTES / 2, /* in a piece, where each good one has a byte and a line end */
    WINDOW_BYTES = 2 << 20,
    MOST_THREADS = 4, /* reading and answering are a third of the work, and stay with the owner */
    RING = 2 * MOST_THREADS,
};

struct piece {
    struct task task;
    struct questions questions;
    const struct pieces *owner;
    bool is_plain;
};

struct pieces {
    struct questions *questions;
    splitter_fn *split;
    struct pool *pool;
    uint64_t resume_at; /* the bytes of the file to wait for, after a piece was dropped */
    struct piece *ring; /* made when first needed */
    size_t sent, taken;
};

struct pieces *pieces_new(struct questions *questions, splitter_fn *split)
{
    const uint32_t jobs =
        questions->answer ? MIN(pool_jobs(questions->options->jobs), MOST_THREADS) : 1;
    struct pieces *pieces = jobs > 1 ? allocate(1, sizeof *pieces) : NULL;
    if (!pieces)
        return NULL;
    *pieces = (struct pieces){questions, split, .pool = pool_new(jobs)};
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
    pieces->ring = allocate_zeroed(RING, sizeof *pieces->ring);
    for (size_t i = 0; pieces->ring && i < RING; i++) {
        struct questions *own = &pieces->ring[i].questions;
        own->options = pieces->questions->options;
        own->keeps_unasked_starts = pieces->questions->keeps_unasked_starts;
        if (!batch_reserve(own, MOST_ROWS + 1))
            return false;
    }
    return pieces->ring && pieces->pool;
}

static void split_piece(struct task *task, uint32_t worker)
{
    (void)worker;
    struct piece *piece = (struct piece *)task;
    piece->is_plain = piece->is_plain && piece->owner->split(&piece->questions) == LOCKDB_OK;
}

static void send(struct pieces *pieces, struct excerpt lines)
{
    struct piece *piece = &pieces->ring[pieces->sent++ % RING];
    struct questions *own = &piece->questions;
    own->text = text_over(lines); /* its place then counts its lines */
    own->text.is_strict = pieces->questions->text.is_strict;
    splitter_close(&own->splitter);
    piece->is_plain =
        splitter_copy(&own->splitter, &pieces->questions->splitter, &own->text, NULL) == LOCKDB_OK;
    own->splitter.is_piece = true;
    own->new_names.count = 0;
    own->status = LOCKDB_OK;
    own->batch.count = 0;
    piece->owner = pieces;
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
    while (pieces->sent - pieces->taken < RING) {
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

/* Returns where the rows that it has added end, and counts their lines. */
static const char *gather(struct pieces *pieces, const char *done, uint64_t *line)
{
    bool goes_on = true;
    for (const char *next = send_more(pieces, done); pieces->taken < pieces->sent;) {
        struct piece *piece = &pieces->ring[pieces->taken++ % RING];
        pool_wait(pieces->pool, &piece->task);
        goes_on = goes_on && piece->is_plain &&
                  batch_add_all(pieces->questions, &piece->questions) == LOCKDB_OK;
        if (goes_on) {
            done = (const char *)piece->questions.text.end;
            pieces->questions->splitter.csv.rows_split += piece->questions.batch.count;
            *line += piece->questions.text.place.line;
            next = send_more(pieces, next);
        }
    }
    return done;
}

lockdb_status pieces_split(struct pieces *pieces, const char *row, bool *has_moved)
{
    *has_moved = false;
    if (!pieces)
        return LOCKDB_OK;
    struct questions *questions = pieces->questions;
    struct text *text = &questions->text;
    if (!holds_piece(text, row) || bytes_taken(text->source) < pieces->resume_at)
        return LOCKDB_OK;
    if (!pieces->ring && !make_ring(pieces)) {
        pieces->resume_at = UINT64_MAX;
        return LOCKDB_OK;
    }
    text_arrive(text, row);
    uint64_t line = text->place.line;
    const char *done = gather(pieces, row, &line);
    if (holds_piece(text, done))
        pieces->resume_at = bytes_taken(text->source) + WINDOW_BYTES;
    *has_moved = true;
    if (done != row)
        text_jump_to_line(text, done, line);
    return questions->status;
}
