/*
 * lockdb._core, the private module under the Python package. It only converts: the documented
 * interface is in lockdb/, and the work is done through lockdb.h.
 *
 * A function that gives NULL or false has set an exception. A *number* is a code's digits read as a
 * decimal integer, which is how Python has codes on every lock.
 */
#ifndef PYTHON_CORE_H
#define PYTHON_CORE_H

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "base/macros.h"
#include "lockdb.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* errors.c */

extern PyObject *core_error;

/* LOCKDB_INVALID is a ValueError. An exception that a signal handler has raised stays. */
bool succeeded(lockdb_status status, const lockdb_error *error);

/* The same for looking `key` up, where a set that is not there is a KeyError. */
bool was_found(lockdb_status status, PyObject *key, const lockdb_error *error);

/* Puts "label[index]: " before the message of a ValueError or TypeError that is being raised. */
void blame_item(const char *label, Py_ssize_t index);

/* codes.c */

/* A converter for PyArg_ParseTuple, from (wheels, slots, start). */
int parse_lock(PyObject *tuple, void *lock);

uint32_t count_codes(const lockdb_lock *lock);

/* From a str or an integer. */
bool read_code(const lockdb_lock *lock, PyObject *value, lockdb_code *code);

/* Returns how many fit the lock before one does not. It needs no GIL; refuse_number then explains.
 */
size_t read_numbers(const lockdb_lock *lock, const int64_t *numbers, size_t count,
                    lockdb_code *codes);
void refuse_number(const lockdb_lock *lock, int64_t number, const char *label, Py_ssize_t index);

/* The bytes of a name, which last as long as `value`. NULL if it is no str, or no C string. */
const char *read_name(PyObject *value, Py_ssize_t *length);

/* A str, and a list of them. */
PyObject *write_code(const lockdb_lock *lock, lockdb_code code);
PyObject *write_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count);

/* The codes in bytes from core_pack. */
bool unpack_set(PyObject *bytes, const lockdb_lock *lock, lockdb_set *set);

PyObject *core_numbers(PyObject *module, PyObject *arguments);
PyObject *core_pack(PyObject *module, PyObject *arguments);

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
    lockdb_cache *cache; /* only ever asked by id, since a name may move */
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

/* Methods, each of which takes a key first: the id of a stored table, or None. */

/* table.c */
PyObject *table_distance(PyObject *self, PyObject *const *arguments, Py_ssize_t count);
PyObject *table_info(PyObject *self, PyObject *key);
PyObject *table_explain(PyObject *self, PyObject *arguments);
PyObject *table_deadends(PyObject *self, PyObject *arguments);
PyObject *table_copy(PyObject *self, PyObject *key);
PyObject *table_svg(PyObject *self, PyObject *key);
PyObject *table_distances(PyObject *self, PyObject *arguments);
PyObject *table_entries(PyObject *self, PyObject *arguments);
PyObject *table_rows(PyObject *self, PyObject *arguments);

/* database.c: methods without a key. */
PyObject *database_resolve(PyObject *self, PyObject *key);
PyObject *database_ids(PyObject *self, PyObject *unused);
PyObject *database_add(PyObject *self, PyObject *arguments);
PyObject *database_pairs(PyObject *self, PyObject *arguments);

/* text.c: bytes that are gathered without the GIL. Starts zeroed. */
struct text {
    char *bytes;
    size_t length, capacity;
    bool lacks_memory;
};

lockdb_text_fn text_add;

/* Frees the text, and gives it as a str if `is_wanted`; else NULL, and an exception stays. */
PyObject *text_finish(struct text *text, bool is_wanted);

#endif
