#include "cli/cli.h"

#include "cli/output/output.h"
#include "lock/code.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* One that is only to be read will do from any start. */
static lockdb_status find_set(struct call *call, lockdb *db, lockdb_set set, bool takes_any_start,
                              char id[LOCKDB_ID_SIZE])
{
    const lockdb_status status = lockdb_find(db, &set, id, &call->error);
    if (status != LOCKDB_NOT_FOUND || !takes_any_start || !call->given[OPTION_START])
        return status;
    set.lock.start = 0;
    return lockdb_find(db, &set, id, &call->error);
}

/* The one set of a file. */
struct set_file {
    lockdb_set set;
    struct code_array deadends; /* that the set points to */
};

static lockdb_status take_only_set(struct cases *cases, struct set_file *file, lockdb_error *error)
{
    const struct puzzle_case *each;
    TRY(cases_next(cases, &each, error));
    free(file->deadends.items);
    *file = (struct set_file){each->set, *each->room};
    *each->room = (struct code_array){0};
    TRY(cases_next(cases, &each, error));
    return each ? FAIL_AT(
                      error, &each->place,
                      "a second set begins here; name one by its id, which `lockdb build` prints")
                : LOCKDB_OK;
}

static lockdb_status read_as(const char *path, const struct input_options *options,
                             struct set_file *file, lockdb_error *error)
{
    struct cases *cases;
    lockdb_status status = cases_open(path, options, &cases, error);
    if (status == LOCKDB_OK)
        status = take_only_set(cases, file, error);
    cases_close(cases);
    return status;
}

static bool has_warned;

static void note_warning(const char *message)
{
    (void)message;
    has_warned = true;
}

/*
 * A command may read two files, and --form may be meant for the other. So it is not used on a file
 * that can be read without a word. A list of one line is the same under `lines`, and one of several
 * must not pass for one set.
 */
static bool reads_without_form(const char *path, struct input_options options,
                               struct set_file *file)
{
    struct stat facts;
    if (!options.is_sure || options.form == FORM_LINES || strcmp(path, "-") == 0 ||
        stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    options.form = FORM_ANY;
    options.is_sure = options.has_no_header = false;
    options.warn = note_warning;
    has_warned = false;
    return read_as(path, &options, file, &(lockdb_error){""}) == LOCKDB_OK && !has_warned;
}

/* Free its deadends even if this fails. */
static lockdb_status read_set_file(struct call *call, const char *path, struct set_file *file)
{
    struct input_options options = call->input;
    options.start_column = options.added[0] = options.added[1] = NULL; /* those are for questions */
    options.appends = options.keeps_going = options.is_strict = false;
    options.wants_sets = true;
    return reads_without_form(path, options, file) ? LOCKDB_OK
                                                   : read_as(path, &options, file, &call->error);
}

static bool is_file(const char *word)
{
    struct stat facts;
    return strcmp(word, "-") == 0 || (stat(word, &facts) == 0 && !S_ISDIR(facts.st_mode));
}

static lockdb_status refuse_stored_namesake(struct call *call, lockdb *db, const char *path)
{
    char id[LOCKDB_ID_SIZE];
    const lockdb_status status =
        strcmp(path, "-") == 0 ? LOCKDB_NOT_FOUND : lockdb_resolve(db, path, id, &call->error);
    if (status == LOCKDB_OK || status == LOCKDB_AMBIGUOUS)
        return FAIL(&call->error, LOCKDB_INVALID,
                    "%s is both a stored set and a file; write ./%s for the file, or other digits "
                    "of the set's id",
                    show_bare(path).text, show_bare(path).text);
    return status == LOCKDB_INVALID || status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

/* Reads a file, and looks for its set in `db`, which may be NULL. Free its deadends even on
 * failure. */
static lockdb_status look_up_file(struct call *call, lockdb *db, const char *path,
                                  bool takes_any_start, struct set_file *file,
                                  char id[LOCKDB_ID_SIZE])
{
    if (db)
        TRY(refuse_stored_namesake(call, db, path));
    TRY(read_set_file(call, path, file));
    return db ? find_set(call, db, file->set, takes_any_start, id) : LOCKDB_NOT_FOUND;
}

static lockdb_status fail_unstored(struct call *call, const char *path, const char *id)
{
    return FAIL(&call->error, LOCKDB_NOT_FOUND,
                "%s: its set %s is not stored in %s; run `lockdb build` on it first",
                show_bare(path).text, id, show_bare(call->db_path).text);
}

static lockdb_status resolve_file(struct call *call, const char *path, char id[LOCKDB_ID_SIZE])
{
    struct set_file file = {0};
    const lockdb_status status = look_up_file(call, call->db, path, false, &file, id);
    free(file.deadends.items);
    return status == LOCKDB_NOT_FOUND ? fail_unstored(call, path, id) : status;
}

lockdb_status check_lock(const struct call *call, const char *id, const lockdb_lock *lock,
                         lockdb_error *error)
{
    const bool has_other_wheels =
        call->given[OPTION_WHEELS] && call->input.lock.wheels != lock->wheels;
    if (!has_other_wheels && !(call->given[OPTION_SLOTS] && call->input.lock.slots != lock->slots))
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_INVALID,
                "set %s has %u wheels of %u slots; leave out --%s, or build the set with it", id,
                lock->wheels, lock->slots, has_other_wheels ? "wheels" : "slots");
}

void warn_of_other_start(const struct call *call, const lockdb_info *set)
{
    const lockdb_lock *given = &call->input.lock;
    const struct code_text start = code_text(&set->lock, set->lock.start);
    if (call->given[OPTION_START] && strcmp(code_text(given, given->start).text, start.text) != 0)
        say("warning: --start is ignored: set %s is stored with the start %s", set->id, start.text);
}

/* A set that cannot be loaded is left to the command, which may be there to mend it. */
static lockdb_status check_lock_options(struct call *call, const char *set)
{
    lockdb_table *table;
    if (!(call->given[OPTION_WHEELS] || call->given[OPTION_SLOTS] || call->given[OPTION_START]) ||
        lockdb_load(call->db, set, &table, NULL) != LOCKDB_OK)
        return LOCKDB_OK;
    const lockdb_info info = *lockdb_table_info(table);
    lockdb_unload(table);
    warn_of_other_start(call, &info);
    return check_lock(call, info.id, &info.lock, &call->error);
}

lockdb_status with_sets(struct call *call, lockdb_mode mode, size_t count,
                        lockdb_status (*use)(struct call *call, const char *const *sets))
{
    TRY(open_database(call, call->db_path, mode, &call->db));
    const char **sets = allocate_zeroed(count, sizeof *sets + LOCKDB_ID_SIZE);
    lockdb_status status = sets ? LOCKDB_OK : FAIL_NO_MEMORY(&call->error);
    for (size_t i = 0; i < count && status == LOCKDB_OK; i++) {
        char *id = (char *)(sets + count) + i * LOCKDB_ID_SIZE;
        const char *word = call->operands[i];
        sets[i] = is_file(word) ? id : word;
        status = sets[i] == id ? resolve_file(call, word, id) : check_lock_options(call, word);
        /* A file gives its id even if the set's row is damaged, which these commands are for. */
        if (status == LOCKDB_DAMAGED && *id)
            status = LOCKDB_OK;
    }
    if (status == LOCKDB_OK)
        status = use(call, sets);
    free(sets);
    return status;
}

static lockdb_status load_stored(struct call *call, lockdb *db, const char *word,
                                 struct loaded_set *set)
{
    TRY(lockdb_cache_open(db, &set->cache, &call->error));
    const lockdb_status status =
        lockdb_cache_get(set->cache, word, strlen(word), &set->table, &call->error);
    if (status == LOCKDB_NOT_FOUND && !is_id_prefix(word, strlen(word)))
        return FAIL(
            &call->error, status,
            "%s: no such set in %s, and no such file; give a set's name, 6 to 16 digits of its "
            "id, or its file of deadends",
            show_bare(word).text,
            show_bare(db == call->against ? call->given[OPTION_AGAINST] : call->db_path).text);
    return status;
}

static lockdb_status load_file(struct call *call, lockdb *db, const char *path,
                               struct loaded_set *set)
{
    char id[LOCKDB_ID_SIZE] = "";
    struct set_file file = {0};
    lockdb_status status = look_up_file(call, db, path, true, &file, id);
    if (status == LOCKDB_OK)
        status = load_stored(call, db, id, set);
    if (status == LOCKDB_NOT_FOUND && call->command->tells_of_storage) {
        status = fail_unstored(call, path, id);
    } else if (status == LOCKDB_NOT_FOUND) {
        status = lockdb_table_of(&file.set, &set->searched, &call->error);
        set->table = set->searched;
    }
    free(file.deadends.items);
    return status;
}

/* A file needs no database. One that is there must be sound, though. */
static lockdb_status open_if_needed(struct call *call, bool has_file)
{
    struct stat facts;
    const bool is_optional = has_file && !call->command->tells_of_storage;
    if (call->db || (is_optional && stat(call->db_path, &facts) != 0 && errno == ENOENT))
        return LOCKDB_OK;
    return open_database(call, call->db_path, LOCKDB_READ, &call->db);
}

lockdb_status load_set(struct call *call, lockdb *db, const char *word, struct loaded_set *set)
{
    set->came_from_file = is_file(word);
    if (!db)
        TRY(open_if_needed(call, set->came_from_file));
    TRY((set->came_from_file ? load_file : load_stored)(call, db ? db : call->db, word, set));
    set->info = *lockdb_table_info(set->table);
    set->lock = set->info.lock;
    set->codes = code_count(&set->lock);
    TRY(check_lock(call, set->info.id, &set->lock, &call->error));
    const char *start = call->command->tells_of_storage ? NULL : call->given[OPTION_START];
    return start ? options_code(call, "--start", start, &set->info.lock, &set->lock.start)
                 : LOCKDB_OK;
}

lockdb_status search_from_start(struct call *call, struct loaded_set *set)
{
    if (set->lock.start == set->info.lock.start)
        return LOCKDB_OK;
    lockdb_table *table;
    TRY(lockdb_table_from(set->table, set->lock.start, &table, &call->error));
    lockdb_unload(set->searched);
    set->table = set->searched = table;
    return LOCKDB_OK;
}

lockdb_status load_operand(struct call *call)
{
    return load_set(call, NULL, call->operands[0], call->sets);
}
