/*
 * The last step of a question: writing the reply to its row. Under --append that is the row as it
 * came, and then the answer as one more cell or key; otherwise it is the answer in the format.
 */
#ifndef CLI_OUTPUT_REPLIES_H
#define CLI_OUTPUT_REPLIES_H

#include "cli/input/questions.h"
#include "cli/output/rows.h"

struct replies {
    struct rows rows;
    const char *const *added; /* the headings that are appended */
    bool appends, has_prefix, has_ids, wants_routes, has_starts;
    bool is_in_json;      /* it appends to objects */
    uint64_t header_hash; /* of the last header that was printed, or 0 */

    /* On a small lock, the answer to each code can be written once, and then copied. */
    char *room, *prepared; /* the latter begins a line of the cache */
    size_t prepared_size;  /* of each; its last byte is its length */
};

struct replies replies_for(const struct call *call);
void reply_to_header(struct replies *replies, const struct input_row *header);

/* Comes before the reply to each case that `call` reads. */
lockdb_status reply_to_cases(struct replies *replies, struct call *call);

/* `row` is used only under --append, and `id` only under --pairs. */
void reply(struct replies *replies, const struct input_row *row, const char *id,
           const struct finding *finding);

/* Gives a bad row an empty answer. */
void reply_emptily(struct replies *replies, const struct written_row *bad);

/* Appends a word to a row; or, if it is NULL, an empty cell or null. */
void reply_with_word(const struct replies *replies, const struct input_row *row, const char *word);

/* Replies to the questions from `first` on, and returns the next that is unanswered. */
uint32_t reply_to_questions(struct replies *replies, const struct input_row *rows,
                            const lockdb_questions *all, uint32_t first);

/* Takes the answers to all codes, in order. Makes `room`, which the caller frees, or else fails. */
bool replies_prepare(struct replies *replies, const lockdb_questions *all);
void reply_prepared(struct replies *replies, const struct input_row *rows,
                    const lockdb_code *targets, size_t count);

#endif
