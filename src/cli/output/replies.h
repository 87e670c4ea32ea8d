/*
 * The last step of a question: writing the reply to its row. Under --append that is the row as it
 * came, and then the answer as one more cell or key; otherwise it is the answer in the format.
 */
#ifndef CLI_OUTPUT_REPLIES_H
#define CLI_OUTPUT_REPLIES_H

#include "cli/input/questions.h"
#include "cli/output/answers.h"

struct replies {
    struct rows rows;
    bool appends, has_ids, wants_routes, has_starts;
    bool is_in_json; /* it appends to objects */

    /* On a small lock, the answer to each code can be written once, and then copied. */
    char *room, *prepared; /* the latter begins a line of the cache */
    size_t prepared_size;  /* of each; its last byte is its length */
};

struct replies replies_for(const struct call *call);

/* `row` is used only under --append, and `id` only under --pairs. */
void reply(struct replies *replies, const struct input_row *row, const char *id,
           const struct finding *finding);
void reply_to_header(const struct replies *replies, const struct input_row *header);

/*
 * Passes on a row's failure. Under --keep-going, a fault of the row alone is told and gets an empty
 * answer instead; with no `bad`, it is just told.
 */
lockdb_status reply_to_bad_row(struct call *call, struct replies *replies,
                               const struct question *bad, lockdb_status fault);

/* For text, which shows only distances: replies up to the first LOCKDB_UNANSWERED, and counts. */
size_t reply_distances(struct replies *replies, const struct input_row *rows,
                       const int32_t *distances, size_t count);

/* Makes `room`, which the caller frees. False if out of memory. */
bool replies_reserve(struct replies *replies, const struct loaded_set *set);
void replies_prepare(struct replies *replies, const struct finding *finding);
void reply_prepared(struct replies *replies, const struct input_row *rows,
                    const lockdb_code *targets, size_t count);

#endif
