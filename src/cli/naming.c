#include "cli/naming.h"

#include "base/array.h"
#include "base/memory.h"
#include "cli/output/messages.h"
#include "lock/deadends.h"

#include <inttypes.h>

void note_moved_name(void *context, const char *name, const char *old_id, const char *id)
{
    (void)context;
    lockdb_error note;
    error_format(&note, "the name %s has moved from set %s to %s", show_string(name).text, old_id,
                 id);
    say(note.message);
}

void warn_of_unreachable_name(const char *name)
{
    if (strcmp(name, "-") == 0)
        say("warning: commands take \"-\" for standard input, and never for the set of that name; "
            "use its id, or give it another name");
}

/* The id would do, but is not known until the workers have had the set. */
static lockdb_status fingerprint_of(const lockdb_set *set, uint64_t *fingerprint,
                                    lockdb_error *error)
{
    const size_t words = bits_words(code_count(&set->lock));
    struct deadends deadends = {.bits = allocate(words, sizeof(uint64_t))};
    if (!deadends.bits)
        return FAIL_NO_MEMORY(error);
    deadends_mark(&deadends, set);
    *fingerprint = mix_bits(set->lock.start);
    for (size_t word = 0; word < words; word++)
        *fingerprint = mix_bits(*fingerprint ^ deadends.bits[word]);
    free(deadends.bits);
    return LOCKDB_OK;
}

lockdb_status given_names_add(struct given_names *names, const char *name,
                              const struct puzzle_case *each, lockdb_error *error)
{
    uint64_t fingerprint;
    TRY(fingerprint_of(&each->set, &fingerprint, error));
    struct given_name *given = HASH_FIND(&names->by_name, name, strlen(name), struct given_name);
    if (given && given->fingerprint != fingerprint)
        return FAIL_AT(error, &each->place,
                       "the name %s is already that of another set, at %s:%" PRIu64
                       "; give each set a name of its own",
                       show_string(name).text, show_bare(given->place.file).text,
                       given->place.line);
    if (!given && (given = HASH_ADD(&names->by_name, name, strlen(name), struct given_name))) {
        given->older = names->newest;
        given->place = each->place;
        given->fingerprint = fingerprint;
        names->newest = given;
        warn_of_unreachable_name(name);
    }
    if (!given || !ARRAY_RESERVE(&names->waiting, 1))
        return FAIL_NO_MEMORY(error);
    names->waiting.items[names->waiting.count++] = hashed_text(&given->name);
    return LOCKDB_OK;
}

const char *given_names_take(struct given_names *names)
{
    const char *name = names->waiting.items[names->taken++];
    if (names->taken == names->waiting.count)
        names->taken = names->waiting.count = 0;
    return name;
}

void given_names_free(struct given_names *names)
{
    for (struct given_name *older; names->newest; names->newest = older) {
        older = names->newest->older;
        free(names->newest);
    }
    hash_free(&names->by_name);
    free(names->waiting.items);
}
