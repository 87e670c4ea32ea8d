/* The methods that use a database as a whole. */
#include "python/core.h"

enum { STANDARD_WHEELS = 4, STANDARD_CODES = 10000 };

/* On success, call end_work. */
static bool begin_work(struct handle *handle)
{
    if (handle->table) {
        PyErr_SetString(PyExc_TypeError, "this is a table, and no database");
        return false;
    }
    if (!handle_enter(handle))
        return false;
    leave_python(&handle->absence);
    return true;
}

static void end_work(struct handle *handle)
{
    return_to_python(&handle->absence);
    handle_leave(handle);
}

/* A str that cannot be a name is just one more that no set has. */
static const char *read_key(PyObject *key, Py_ssize_t *length)
{
    const char *name = read_name(key, length);
    if (!name && PyErr_ExceptionMatches(PyExc_ValueError))
        PyErr_SetObject(PyExc_KeyError, key);
    return name;
}

/* (name) to an id. */
PyObject *database_resolve(PyObject *self, PyObject *key)
{
    struct handle *handle = (struct handle *)self;
    const char *name = read_key(key, &(Py_ssize_t){0});
    if (!name || !begin_work(handle))
        return NULL;
    char id[LOCKDB_ID_SIZE];
    lockdb_error error;
    const lockdb_status status = lockdb_resolve(handle->db, name, id, &error);
    end_work(handle);
    return was_found(status, key, &error) ? PyUnicode_FromString(id) : NULL;
}

struct id_list {
    struct text text;
    struct absence *absence;
};

static void add_id(struct text *text, const char *id)
{
    text_add(text, id, LOCKDB_ID_SIZE - 1);
    text_add(text, " ", 1);
}

static bool take_listed(void *context, const lockdb_info *info)
{
    struct id_list *list = context;
    add_id(&list->text, info->id);
    return heed_signals(list->absence, NULL, 0, 0);
}

/* () to a str of ids between spaces. */
PyObject *database_ids(PyObject *self, PyObject *unused)
{
    (void)unused;
    struct handle *handle = (struct handle *)self;
    if (!begin_work(handle))
        return NULL;
    struct id_list list = {.absence = &handle->absence};
    lockdb_error error;
    const lockdb_status status = lockdb_list(handle->db, take_listed, &list, &error);
    end_work(handle);
    return text_finish(&list.text, succeeded(status, &error));
}

struct named_set {
    lockdb_set set;
    const char *name;
};

static void take_receipts(void *text, const lockdb_receipt *receipts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_id(text, receipts[i].id);
}

/* Whatever ends it, the sets before `done` are committed if they can be. */
static lockdb_status add_sets(struct handle *handle, const struct named_set *sets, size_t count,
                              struct text *ids, size_t *done, lockdb_error *error)
{
    lockdb_batch *batch;
    lockdb_status status = lockdb_batch_open(handle->db, take_receipts, ids, &batch, error);
    if (status != LOCKDB_OK)
        return status;
    while (status == LOCKDB_OK && *done < count && heed_signals(&handle->absence, NULL, 0, 0)) {
        status = lockdb_batch_add_named(batch, &sets[*done].set, sets[*done].name, 0, error);
        *done += status == LOCKDB_OK;
    }
    const lockdb_status flushed = lockdb_batch_flush(batch, error);
    lockdb_batch_close(batch);
    return flushed == LOCKDB_OK ? status : flushed;
}

static bool read_named_set(PyObject *pair, const lockdb_lock *lock, struct named_set *each)
{
    PyObject *codes;
    PyObject *name;
    if (!PyArg_ParseTuple(pair, "SO", &codes, &name) || !unpack_set(codes, lock, &each->set))
        return false;
    each->name = name == Py_None ? NULL : read_name(name, &(Py_ssize_t){0});
    return each->name || name == Py_None;
}

/* (lock, tuple of (bytes, name or None), index of the first) to a str of ids between spaces. */
PyObject *database_add(PyObject *self, PyObject *arguments)
{
    struct handle *handle = (struct handle *)self;
    lockdb_lock lock;
    PyObject *pairs;
    Py_ssize_t first;
    if (!PyArg_ParseTuple(arguments, "O&O!n", parse_lock, &lock, &PyTuple_Type, &pairs, &first))
        return NULL;
    if (handle->mode == LOCKDB_READ)
        return PyErr_Format(core_error,
                            "the database is open only to read; open it with \"w\" or \"c\"");
    const size_t count = (size_t)PyTuple_Size(pairs);
    struct named_set *sets = calloc(count + 1, sizeof *sets);
    if (!sets)
        return PyErr_NoMemory();
    size_t good = 0;
    while (good < count &&
           read_named_set(PyTuple_GetItem(pairs, (Py_ssize_t)good), &lock, &sets[good]))
        good++;
    /* The sets before a bad name are stored first, and then it is read again for its exception. */
    PyErr_Clear();
    struct text ids = {0};
    size_t done = 0;
    bool has_worked = begin_work(handle);
    if (has_worked) {
        lockdb_error error;
        const lockdb_status status = add_sets(handle, sets, good, &ids, &done, &error);
        end_work(handle);
        has_worked = succeeded(status, &error) &&
                     (good == count ||
                      read_named_set(PyTuple_GetItem(pairs, (Py_ssize_t)good), &lock, sets));
        if (!has_worked)
            blame_item("names", first + (Py_ssize_t)done);
    }
    free(sets);
    return text_finish(&ids, has_worked);
}

struct pairing {
    PyObject *keys, *targets; /* tuples */
    Py_ssize_t count, first;
    lockdb_pair *pairs;
    char (*digits)[STANDARD_WHEELS];
    int32_t *distances;
    lockdb_cache *cache;
};

/* A guess, for the sake of the bulk call: an integer is taken to be for the standard wheels. */
static void spell_target(PyObject *target, char digits[STANDARD_WHEELS], lockdb_pair *pair)
{
    Py_ssize_t length = 0;
    long number = PyLong_CheckExact(target) ? PyLong_AsLong(target) : -1;
    pair->target = PyUnicode_CheckExact(target) ? PyUnicode_AsUTF8AndSize(target, &length) : NULL;
    PyErr_Clear(); /* it comes up again when the pair is asked alone */
    pair->target_length = pair->target && length < LOCKDB_CODE_SIZE ? (uint32_t)length : 0;
    if (number >= 0 && number < STANDARD_CODES) {
        for (size_t at = STANDARD_WHEELS; at-- > 0; number /= 10)
            digits[at] = (char)('0' + number % 10);
        pair->target_length = STANDARD_WHEELS;
    }
    pair->target = pair->target ? pair->target : digits;
}

static bool spell_pairs(const struct pairing *all)
{
    for (Py_ssize_t i = 0; i < all->count; i++) {
        Py_ssize_t length;
        if (!(all->pairs[i].name = read_key(PyTuple_GetItem(all->keys, i), &length))) {
            blame_item("sets", all->first + i);
            return false;
        }
        all->pairs[i].name_length = (uint32_t)MIN(length, INT32_MAX);
        spell_target(PyTuple_GetItem(all->targets, i), all->digits[i], &all->pairs[i]);
    }
    return true;
}

static bool ask_alone(struct handle *handle, const struct pairing *all, Py_ssize_t i)
{
    lockdb_table *table;
    lockdb_code target;
    lockdb_error error;
    leave_python(&handle->absence);
    lockdb_status status =
        lockdb_cache_get(all->cache, all->pairs[i].name, all->pairs[i].name_length, &table, &error);
    return_to_python(&handle->absence);
    if (!was_found(status, PyTuple_GetItem(all->keys, i), &error))
        return false;
    if (!read_code(&lockdb_table_info(table)->lock, PyTuple_GetItem(all->targets, i), &target)) {
        blame_item("targets", all->first + i);
        return false;
    }
    leave_python(&handle->absence);
    status = lockdb_distance(table, target, &all->distances[i], &error);
    return_to_python(&handle->absence);
    return succeeded(status, &error) && PyErr_CheckSignals() == 0;
}

/* With a cache of its own, so that every name means what it does now. */
static bool ask_pairs(struct handle *handle, struct pairing *all)
{
    if (!spell_pairs(all) || !begin_work(handle))
        return false;
    lockdb_error error;
    const lockdb_status status = lockdb_cache_open(handle->db, &all->cache, &error);
    if (status == LOCKDB_OK)
        lockdb_cache_try(all->cache, all->pairs, (size_t)all->count, all->distances);
    return_to_python(&handle->absence);
    bool has_worked = succeeded(status, &error);
    for (Py_ssize_t i = 0; has_worked && i < all->count; i++)
        has_worked = all->distances[i] != LOCKDB_UNANSWERED || ask_alone(handle, all, i);
    lockdb_cache_close(all->cache);
    handle_leave(handle);
    return has_worked;
}

/* (tuple of names, tuple of targets, int32 distances, index of the first). */
PyObject *database_pairs(PyObject *self, PyObject *arguments)
{
    struct pairing all = {0};
    Py_buffer out;
    if (!PyArg_ParseTuple(arguments, "O!O!w*n", &PyTuple_Type, &all.keys, &PyTuple_Type,
                          &all.targets, &out, &all.first))
        return NULL;
    all.count = MIN(MIN(PyTuple_Size(all.keys), PyTuple_Size(all.targets)),
                    out.len / (Py_ssize_t)sizeof(int32_t));
    all.distances = out.buf;
    all.pairs = calloc((size_t)all.count + 1, sizeof *all.pairs);
    all.digits = calloc((size_t)all.count + 1, sizeof *all.digits);
    const bool has_worked =
        all.pairs && all.digits ? ask_pairs((struct handle *)self, &all) : PyErr_NoMemory() != NULL;
    free(all.pairs);
    free(all.digits);
    PyBuffer_Release(&out);
    return has_worked ? Py_NewRef(Py_None) : NULL;
}
