#include "cli/set_operand.h"

#include "base/memory.h"
#include "cli/options.h"
#include "cli/output/messages.h"
#include "cli/output/output.h"
#include "cli/session.h"
#include "lock/deadends.h"

#include <string.h>
#include <sys/stat.h>

/* One that is only to be read will do from any start. */
static lockdb_status find_set(const struct call *call, lockdb_set set, bool takes_any_start,
                              char id[LOCKDB_ID_SIZE], lockdb_error *error)
{
    const lockdb_status status = lockdb_find(call->db, &set, id, error);
    if (status != LOCKDB_NOT_FOUND || !takes_any_start || !call->given[OPTION_START])
        return status;
    set.lock.start = 0;
    return lockdb_find(call->db, &set, id, error);
}

static lockdb_status find_only_set(struct call *call, struct cases *cases, bool takes_any_start,
                                   char id[LOCKDB_ID_SIZE])
{
    const struct puzzle_case *each;
    TRY(cases_next(cases, &each, &call->error));
    lockdb_error lookup;
    const struct place file = {.file = each->place.file};
    const lockdb_status status = find_set(call, each->set, takes_any_start, id, &lookup);
    TRY(cases_next(cases, &each, &call->error));
    if (each)
        return FAIL_AT(&call->error, &each->place,
                       "a second set begins here; name one by its id, which `lockdb build` prints");
    if (status == LOCKDB_NOT_FOUND)
        return FAIL(&call->error, status,
                    "%s: its set %s is not stored in %s; run `lockdb build` on it first",
                    show_bare(file.file).text, id, show_bare(call->db_path).text);
    if (status != LOCKDB_OK)
        call->error = lookup;
    return status;
}

static lockdb_status resolve_file(struct call *call, const char *path, bool takes_any_start,
                                  char id[LOCKDB_ID_SIZE])
{
    struct input_options options = call->input;
    options.start_column = NULL; /* which is for the questions */
    struct cases *cases;
    lockdb_status status = cases_open(path, &options, &cases, &call->error);
    if (status == LOCKDB_OK)
        status = find_only_set(call, cases, takes_any_start, id);
    cases_close(cases);
    return status;
}

static lockdb_status resolve(struct call *call, const char *name, bool takes_any_start,
                             char id[LOCKDB_ID_SIZE], bool *is_file)
{
    struct stat facts;
    *is_file = strcmp(name, "-") == 0 || (stat(name, &facts) == 0 && !S_ISDIR(facts.st_mode));
    if (strcmp(name, "-") == 0)
        return resolve_file(call, name, takes_any_start, id);
    const lockdb_status status = lockdb_resolve(call->db, name, id, &call->error);
    if (*is_file && (status == LOCKDB_OK || status == LOCKDB_AMBIGUOUS))
        return FAIL(&call->error, LOCKDB_INVALID,
                    "%s is both a stored set and a file; write ./%s for the file, or other digits "
                    "of the set's id",
                    show_bare(name).text, show_bare(name).text);
    if (!*is_file && status != LOCKDB_OK && !is_id_prefix(name, strlen(name)) &&
        status <= LOCKDB_NOT_FOUND)
        return FAIL(&call->error, status,
                    "%s: no such set, and no such file; give a set's name, 6 to 16 digits of its "
                    "id, or its file of deadends",
                    show_bare(name).text);
    if (!*is_file || (status != LOCKDB_INVALID && status != LOCKDB_NOT_FOUND))
        return status;
    return resolve_file(call, name, takes_any_start, id);
}

void doubt_lock(struct call *call, const lockdb_info *set, bool keeps_start)
{
    const lockdb_lock *given = &call->input.lock;
    const bool starts_elsewhere = keeps_start && call->given[OPTION_START] &&
                                  strcmp(code_text(given, given->start).text,
                                         code_text(&set->lock, set->lock.start).text) != 0;
    const char *option = call->given[OPTION_WHEELS] && given->wheels != set->lock.wheels
                             ? "--wheels"
                         : call->given[OPTION_SLOTS] && given->slots != set->lock.slots ? "--slots"
                         : starts_elsewhere                                             ? "--start"
                                                                                        : NULL;
    if (!option || call->has_doubted_lock)
        return;
    call->has_doubted_lock = true;
    lockdb_error warning;
    error_format(
        &warning,
        "warning: %s is ignored: set %s is stored with %u wheels of %u slots and the start %s",
        option, set->id, set->lock.wheels, set->lock.slots,
        code_text(&set->lock, set->lock.start).text);
    say(warning.message);
}

static void doubt_lock_of(struct call *call, const char *id)
{
    lockdb_table *table = NULL;
    if (has_lock_options(call) && lockdb_load(call->db, id, &table, NULL) == LOCKDB_OK)
        doubt_lock(call, lockdb_table_info(table), true);
    lockdb_unload(table);
}

lockdb_status with_ids(struct call *call, lockdb_mode mode, size_t count,
                       lockdb_status (*use)(struct call *call, const char *const *ids))
{
    TRY(open_database(call, call->db_path, mode, &call->db));
    const char **ids = allocate(count, sizeof *ids + LOCKDB_ID_SIZE);
    lockdb_status status = ids ? LOCKDB_OK : FAIL_NO_MEMORY(&call->error);
    for (size_t i = 0; i < count && status == LOCKDB_OK; i++) {
        char *id = (char *)(ids + count) + i * LOCKDB_ID_SIZE;
        bool is_file;
        id[0] = '\0';
        ids[i] = id;
        status = resolve(call, call->operands[i], false, id, &is_file);
        /* A file gives its id even if the set's row is damaged, which these commands are for. */
        if (status == LOCKDB_DAMAGED && id[0])
            status = LOCKDB_OK;
        if (status == LOCKDB_OK && !is_file)
            doubt_lock_of(call, id);
    }
    if (status == LOCKDB_OK)
        status = use(call, ids);
    free(ids);
    return status;
}

lockdb_status with_set(struct call *call, bool keeps_start,
                       lockdb_status (*use)(struct call *call, const struct loaded_set *set))
{
    struct loaded_set set;
    char id[LOCKDB_ID_SIZE];
    TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
    TRY(resolve(call, call->operands[0], true, id, &set.came_from_file));
    TRY(lockdb_load(call->db, id, &set.table, &call->error));
    set.info = lockdb_table_info(set.table);
    set.lock = set.info->lock;
    set.codes = code_count(&set.lock);
    doubt_lock(call, set.info, keeps_start);
    const char *start = keeps_start ? NULL : call->given[OPTION_START];
    lockdb_status status =
        start ? options_code(call, "--start", start, &set.info->lock, &set.lock.start) : LOCKDB_OK;
    if (status == LOCKDB_OK)
        status = use(call, &set);
    lockdb_unload(set.table);
    return status;
}

lockdb_status with_whole_table(struct call *call, const struct loaded_set *set,
                               lockdb_status (*use)(struct call *call,
                                                    const struct loaded_set *set))
{
    if (set->lock.start == set->info->lock.start)
        return use(call, set);
    struct loaded_set moved = *set;
    TRY(lockdb_table_from(set->table, set->lock.start, &moved.table, &call->error));
    moved.info = lockdb_table_info(moved.table);
    const lockdb_status status = use(call, &moved);
    lockdb_unload(moved.table);
    return status;
}

lockdb_status each_entry(struct call *call, const struct loaded_set *set, entry_fn *visit,
                         void *context)
{
    int32_t entries[10000];
    for (lockdb_code first = 0; first < set->codes; first += COUNT_OF(entries)) {
        const size_t count = MIN(set->codes - first, COUNT_OF(entries));
        TRY(lockdb_entries(set->table, first, count, entries, &call->error));
        for (uint32_t i = 0; i < count; i++)
            TRY(visit(context, first + i, entries[i]));
        TRY(output_status(&call->error));
    }
    return LOCKDB_OK;
}

lockdb_status find_wall(struct call *call, const struct loaded_set *set, lockdb_code target,
                        struct code_array *wall)
{
    lockdb_code *deadends;
    size_t count;
    TRY(lockdb_deadends(set->table, &deadends, &count, &call->error));
    const lockdb_status status = lockdb_wall(&(lockdb_set){set->lock, deadends, count}, target,
                                             &wall->items, &wall->count, &call->error);
    lockdb_route_free(deadends);
    return status;
}
