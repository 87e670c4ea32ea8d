#include "base/memory.h"
#include "cli/output/messages.h"
#include "cli/set_operand.h"
#include "cli/signals.h"

/* The notes on names that go with their sets, held back until those are gone. */
struct farewell {
    const struct call *call;
    const char *id;
    struct byte_array notes;
    bool lacks_memory;
};

static bool is_among(const char *word, const char *const *words, size_t count)
{
    while (count > 0 && strcmp(words[count - 1], word) != 0)
        count--;
    return count > 0;
}

static void note_name(void *context, const char *name)
{
    struct farewell *farewell = context;
    if (strcmp(name, "-") != 0 &&
        is_among(name, farewell->call->operands, farewell->call->operand_count))
        return;
    lockdb_error note;
    error_format(&note, "the name \"%s\" went with set %s", show_bare(name).text, farewell->id);
    farewell->lacks_memory |=
        !byte_array_append(&farewell->notes, note.message, strlen(note.message) + 1);
}

static lockdb_status gather_notes(struct call *call, const char *const *ids,
                                  struct farewell *farewell)
{
    for (size_t i = 0; i < call->operand_count; i++) {
        const size_t before = farewell->notes.count;
        farewell->id = ids[i];
        const lockdb_status status =
            lockdb_names(call->db, ids[i], note_name, farewell, &call->error);
        if (status != LOCKDB_DAMAGED) /* which is no reason to keep a set */
            TRY(status);
        if (farewell->notes.count > before && is_among(ids[i], ids, i))
            farewell->notes.count = before;
    }
    return farewell->lacks_memory ? FAIL_NO_MEMORY(&call->error) : LOCKDB_OK;
}

static lockdb_status remove_sets(struct call *call, const char *const *ids)
{
    struct farewell farewell = {.call = call};
    const struct byte_array *notes = &farewell.notes;
    lockdb_status status = gather_notes(call, ids, &farewell);
    signals_catch();
    if (status == LOCKDB_OK)
        status = lockdb_remove(call->db, ids, call->operand_count, &call->error);
    for (size_t at = 0; status == LOCKDB_OK && at < notes->count;
         at += strlen(notes->items + at) + 1)
        say(notes->items + at);
    free(notes->items);
    return status;
}

static lockdb_status run(struct call *call)
{
    return with_ids(call, LOCKDB_WRITE, call->operand_count, remove_sets);
}

const struct command remove_command = {
    .name = "remove",
    .operands = "SET...",
    .summary = "delete sets",
    .details = "Deletes the sets with their names, damaged ones too. If one of them is unknown,\n"
               "none is deleted. It says which names went that you did not give.\n",
    .example = "  $ lockdb remove 67cf2e8fb930da9d\n",
    .options = TAKES_INPUT | TAKES(DB),
    .idle_options = TAKES(FORMAT),
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
