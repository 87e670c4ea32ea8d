/* The methods that use a database as a whole. Their results are text, with an item on each line. */
#include "python/core.h"

struct work {
    struct handle *handle;
    const char **words;
    size_t count;
    struct result result;
    lockdb_error error;
};

/* `items` is the room that the work has asked for. On success, call end_work. */
static bool begin_work(struct work *work, const void *items)
{
    if (!items && !PyErr_Occurred())
        PyErr_NoMemory();
    if (work->handle->table)
        PyErr_SetString(PyExc_TypeError, "this is a table, and no database");
    if (!items || PyErr_Occurred() || !handle_enter(work->handle))
        return false;
    leave_python(&work->handle->absence);
    return true;
}

static void end_work(struct work *work, lockdb_status status)
{
    return_to_python(&work->handle->absence);
    handle_leave(work->handle);
    succeeded(status, &work->error);
}

static void add_line(void *work, const char *line)
{
    result_add(&((struct work *)work)->result, line, strlen(line));
    result_add(&((struct work *)work)->result, "\n", 1);
}

static bool take_set(void *context, const lockdb_info *info)
{
    struct work *work = context;
    add_line(work, info->id);
    return heed_signals(&work->handle->absence, NULL, 0, 0);
}

static void take_name(void *work, const char *name)
{
    result_add(&((struct work *)work)->result, "\t", 1);
    add_line(work, name);
}

static void take_fault(void *work, const char *id, const char *problem)
{
    (void)id;
    add_line(work, problem);
}

static void take_removal(void *work, const char *id, const char *name)
{
    if (!name)
        add_line(work, id);
}

static lockdb_status merge(struct work *work)
{
    const lockdb_options options = heeding_signals(&work->handle->absence);
    const lockdb_winner winner = *work->words[1] == 'o'   ? LOCKDB_OURS
                                 : *work->words[1] == 't' ? LOCKDB_THEIRS
                                                          : LOCKDB_NEITHER;
    lockdb *source;
    TRY(lockdb_open(work->words[0], LOCKDB_READ, &options, &source, &work->error));
    const lockdb_status status =
        lockdb_merge_names(work->handle->db, source, winner, NULL, NULL, &work->error);
    lockdb_close(source);
    return status;
}

static bool take_change(void *work, const lockdb_change *change)
{
    add_line(work, change->name);
    add_line(work, change->old_id ? change->old_id : "");
    add_line(work, change->new_id ? change->new_id : "");
    return true;
}

static lockdb_status diff(struct work *work)
{
    const lockdb_options options = heeding_signals(&work->handle->absence);
    lockdb *old;
    TRY(lockdb_open(work->words[0], LOCKDB_READ, &options, &old, &work->error));
    const lockdb_status status =
        lockdb_compare(old, work->handle->db, false, take_change, work, &work->error);
    lockdb_close(old);
    return status;
}

static lockdb_status run(struct work *work, const char *verb)
{
    lockdb *db = work->handle->db;
    const char *const *words = work->words;
    lockdb_error *error = &work->error;
    char id[LOCKDB_ID_SIZE];
    lockdb_on_removal(db, take_removal, work);
    if (strcmp(verb, "resolve") == 0 && work->count == 1) {
        TRY(lockdb_resolve(db, words[0], id, error));
        add_line(work, id);
        return LOCKDB_OK;
    }
    if (strcmp(verb, "verify") == 0) {
        const lockdb_status status = lockdb_verify(db, words, work->count, take_fault, work, error);
        return status == LOCKDB_DAMAGED && work->result.bytes.count > 0 ? LOCKDB_OK : status;
    }
    if (strcmp(verb, "merge") == 0 && work->count == 2)
        return merge(work);
    if (strcmp(verb, "diff") == 0 && work->count == 1)
        return diff(work);
    if (strcmp(verb, "name") == 0 && work->count > 0)
        return lockdb_name_many(db, words[0], words + 1, work->count - 1, error);
    if (strcmp(verb, "unname") == 0)
        return lockdb_unname(db, words, work->count, error);
    if (strcmp(verb, "remove") == 0)
        return lockdb_remove(db, words, work->count, error);
    if (strcmp(verb, "remove_unnamed") == 0)
        return lockdb_remove_unnamed(db, error);
    return strcmp(verb, "names") == 0 ? lockdb_list_named(db, take_set, take_name, work, error)
                                      : lockdb_list(db, take_set, work, error);
}

/* (verb, tuple of bytes). */
PyObject *database_run(PyObject *self, PyObject *arguments)
{
    const char *verb;
    PyObject *words;
    if (!PyArg_ParseTuple(arguments, "sO!", &verb, &PyTuple_Type, &words))
        return NULL;
    struct work work = {(struct handle *)self, .count = (size_t)PyTuple_Size(words)};
    work.words = allocate(work.count, sizeof *work.words);
    for (size_t i = 0; work.words && i < work.count && !PyErr_Occurred(); i++)
        PyArg_Parse(PyTuple_GetItem(words, (Py_ssize_t)i), "y", &work.words[i]);
    if (begin_work(&work, work.words))
        end_work(&work, run(&work, verb));
    free(work.words);
    return result_finish(&work.result, AS_TEXT, NULL);
}

struct named_set {
    lockdb_set set;
    const char *name;
};

static void take_receipts(void *work, const lockdb_receipt *receipts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_line(work, receipts[i].id);
}

/* Whatever ends it, the sets so far are committed if they can be. */
static lockdb_status add_sets(struct work *work, const struct named_set *sets)
{
    lockdb_batch *batch;
    TRY(lockdb_batch_open(work->handle->db, take_receipts, work, &batch, &work->error));
    lockdb_status status = LOCKDB_OK;
    for (size_t i = 0;
         status == LOCKDB_OK && i < work->count && heed_signals(&work->handle->absence, NULL, 0, 0);
         i++)
        status = lockdb_batch_add_named(batch, &sets[i].set, sets[i].name, 0, &work->error);
    const lockdb_status flushed = lockdb_batch_flush(batch, &work->error);
    lockdb_batch_close(batch);
    return flushed == LOCKDB_OK ? status : flushed;
}

/* (lock, tuple of (bytes of deadends, name or None)) to ids. */
PyObject *database_add(PyObject *self, PyObject *arguments)
{
    lockdb_lock lock;
    PyObject *pairs;
    if (!PyArg_ParseTuple(arguments, "O&O!", parse_lock, &lock, &PyTuple_Type, &pairs))
        return NULL;
    struct work work = {(struct handle *)self, .count = (size_t)PyTuple_Size(pairs)};
    struct named_set *sets = allocate(work.count, sizeof *sets);
    for (size_t i = 0; sets && i < work.count && !PyErr_Occurred(); i++) {
        sets[i].set.lock = lock;
        PyArg_ParseTuple(PyTuple_GetItem(pairs, (Py_ssize_t)i), "O&z", parse_deadends, &sets[i].set,
                         &sets[i].name);
    }
    if (begin_work(&work, sets))
        end_work(&work, add_sets(&work, sets));
    free(sets);
    return result_finish(&work.result, AS_TEXT, NULL);
}

/* A bad code or an unknown set only leaves its rows unanswered. Damage fails the call. */
static lockdb_status ask_pairs(struct work *work, lockdb_questions *all)
{
    const lockdb_status status = lockdb_cache_answer(work->handle->cache, all, &work->error);
    if (status > LOCKDB_AMBIGUOUS)
        return status;
    for (const lockdb_key *key = all->keys; key < all->keys + all->key_count; key++) {
        if (key->status > LOCKDB_AMBIGUOUS) {
            snprintf(work->error.message, sizeof work->error.message,
                     "the set %.255s cannot be read", key->name);
            return key->status;
        }
        add_line(work, key->id);
    }
    return LOCKDB_OK;
}

/* (tuple of bytes, int32 distances, uint32 indexes of those, digits, digits or None) to ids. */
PyObject *database_pairs(PyObject *self, PyObject *arguments)
{
    PyObject *names;
    Py_buffer buffers[4];
    if (!PyArg_ParseTuple(arguments, "O!w*y*y*z*", &PyTuple_Type, &names, &buffers[0], &buffers[1],
                          &buffers[2], &buffers[3]))
        return NULL;
    struct work work = {(struct handle *)self, .count = (size_t)PyTuple_Size(names)};
    lockdb_key *keys = allocate(work.count, sizeof *keys);
    for (size_t i = 0; keys && i < work.count && !PyErr_Occurred(); i++) {
        PyObject *name = PyTuple_GetItem(names, (Py_ssize_t)i);
        keys[i].name = PyBytes_AsString(name);
        keys[i].length = (uint32_t)MIN(PyBytes_Size(name), INT32_MAX);
    }
    lockdb_questions all = {keys,
                            (uint32_t)work.count,
                            (uint32_t)((size_t)buffers[0].len / sizeof(int32_t)),
                            buffers[1].buf,
                            buffers[3].buf,
                            buffers[2].buf,
                            .distances = buffers[0].buf};
    if (begin_work(&work, keys))
        end_work(&work, ask_pairs(&work, &all));
    free(keys);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        PyBuffer_Release(&buffers[i]);
    return result_finish(&work.result, AS_TEXT, NULL);
}
