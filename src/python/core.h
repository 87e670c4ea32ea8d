/*
 * lockdb._core, the private module under the Python package. It only converts: the documented
 * interface is in lockdb/, and the work is done through lockdb.h.
 *
 * A function that gives NULL or false has set an exception. A wheel from any Python must serve
 * 3.11, so none uses Py_RETURN_NONE or its kin, which take no reference from 3.12 on, nor a format
 * with a '#', which from 3.13 on compiles to a call that 3.11 refuses.
 */
#ifndef PYTHON_CORE_H
#define PYTHON_CORE_H

#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include "base/memory.h"
#include "lock/code.h"

#include <stdio.h>

/* values.c */

extern PyObject *core_error;

/* Raises the exception for a failure. One that a signal handler has raised stays. */
bool succeeded(lockdb_status status, const lockdb_error *error);

/* Converters for PyArg_ParseTuple: from (wheels, slots, start), and from bytes of codes. */
int parse_lock(PyObject *tuple, void *lock);
int parse_deadends(PyObject *bytes, void *set);

/* From a str or an integer. */
bool read_code(const lockdb_lock *lock, PyObject *value, lockdb_code *code);
PyObject *write_code(const lockdb_lock *lock, lockdb_code code);

PyObject *core_code(PyObject *module, PyObject *arguments);
PyObject *core_digits(PyObject *module, PyObject *values);
PyObject *core_pack(PyObject *module, PyObject *arguments);
PyObject *core_name(PyObject *module, PyObject *text);
PyObject *core_generate(PyObject *module, PyObject *arguments);
PyObject *core_mistakes(PyObject *module, PyObject *arguments);
PyObject *core_diagnose(PyObject *module, PyObject *arguments);

/* What is gathered without the GIL. Starts zeroed. */
struct result {
    struct byte_array bytes;
    bool lacks_memory;
};

lockdb_text_fn result_add;

/* As bytes, a str, a list of codes, or a dict from codes to int32s. */
enum shape { AS_BYTES, AS_TEXT, AS_CODES, AS_DICT };

/* Frees the result, and gives it as an object unless an exception is set. */
PyObject *result_finish(struct result *result, enum shape shape, const lockdb_lock *lock);

/* handle.c */

/* Lets other threads run, and Ctrl-C through. */
struct absence {
    PyThreadState *thread;
    uint64_t checked_ms;
};

void leave_python(struct absence *absence);
void return_to_python(struct absence *absence);

/* Its context is an absence. False if a signal handler has raised an exception. */
lockdb_progress_fn heed_signals;

static inline lockdb_options heeding_signals(struct absence *absence)
{
    return (lockdb_options){.progress = heed_signals, .context = absence};
}

/* A table in memory, or else a database, for one thread at a time. */
struct handle {
    PyObject_HEAD PyThread_type_lock lock;
    unsigned long owner; /* the thread that is inside, or 0 */
    uint64_t forks;      /* that had been made when it was last used */
    struct absence absence;

    lockdb_table *table;

    PyObject *path; /* bytes; NULL unless it is a database that has not been closed */
    lockdb_mode mode;
    lockdb *db;
    lockdb_cache *cache;
};

extern PyTypeObject *handle_type;
void handle_dealloc(PyObject *object);

/* Takes `table` over, unless it is NULL. */
struct handle *handle_new(lockdb_table *table);

/* Every use stands between these. It opens the database if this process has not. */
bool handle_enter(struct handle *handle);
void handle_leave(struct handle *handle);

PyObject *handle_close(PyObject *self, PyObject *unused);
PyObject *core_open(PyObject *module, PyObject *arguments);
PyObject *core_before_fork(PyObject *module, PyObject *unused);
PyObject *core_after_fork(PyObject *module, PyObject *is_child);

/* table.c: methods that take a key first, which is the id of a stored table, or None. */
PyObject *table_distance(PyObject *self, PyObject *const *arguments, Py_ssize_t count);
PyObject *table_ask(PyObject *self, PyObject *const *arguments, Py_ssize_t count);
PyObject *table_info(PyObject *self, PyObject *key);
PyObject *table_copy(PyObject *self, PyObject *key);
PyObject *table_distances(PyObject *self, PyObject *arguments);

/* database.c */
PyObject *database_run(PyObject *self, PyObject *arguments);
PyObject *database_add(PyObject *self, PyObject *arguments);
PyObject *database_pairs(PyObject *self, PyObject *arguments);

#endif
