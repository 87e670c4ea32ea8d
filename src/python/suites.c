/* Test suites, puzzles and the known mistakes. */
#include "python/core.h"

static void add_word(struct result *text, const char *word, char end)
{
    result_add(text, word, strlen(word));
    result_add(text, &end, 1);
}

static void add_code(struct result *text, const lockdb_lock *lock, lockdb_code code, char end)
{
    char digits[LOCKDB_CODE_SIZE] = "";
    lockdb_code_format(lock, code, digits, NULL);
    add_word(text, digits, end);
}

static bool write_case(void *text, const lockdb_case *each)
{
    const lockdb_set *set = &each->set;
    char expected[16];
    snprintf(expected, sizeof expected, "%d", each->expected);
    add_word(text, each->kind, ' ');
    add_word(text, each->shape ? each->shape : "", ' ');
    add_word(text, expected, ' ');
    add_code(text, &set->lock, set->lock.start, ' ');
    add_code(text, &set->lock, each->target, ' ');
    for (size_t i = 0; i < set->count; i++)
        add_code(text, &set->lock, set->deadends[i], i + 1 < set->count ? ' ' : '\n');
    return true;
}

/* (count, most deadends, seed, distance or -1, unique, lock) to a line for each case. */
PyObject *core_generate(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    int count;
    int most;
    unsigned long long seed;
    int distance;
    int is_unique;
    lockdb_lock lock;
    if (!PyArg_ParseTuple(arguments, "iiKipO&", &count, &most, &seed, &distance, &is_unique,
                          parse_lock, &lock))
        return NULL;
    struct absence absence = {0};
    const lockdb_options options = heeding_signals(&absence);
    struct result text = {0};
    lockdb_error error;
    leave_python(&absence);
    const lockdb_status status =
        distance < 0
            ? lockdb_generate((uint32_t)MAX(count, 0), (uint32_t)MAX(most, 0), seed, &options,
                              write_case, &text, &error)
            : lockdb_puzzles_on(&lock, (uint32_t)distance, is_unique, (uint32_t)MAX(count, 0),
                                (uint32_t)MAX(most, 0), seed, &options, write_case, &text, &error);
    return_to_python(&absence);
    succeeded(status, &error);
    return result_finish(&text, AS_TEXT, NULL);
}

/* A line for each known mistake: its name, a space and its description. */
PyObject *core_mistakes(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    struct result text = {0};
    for (size_t i = 0; i < lockdb_mistake_count(); i++) {
        add_word(&text, lockdb_mistake_at(i).name, ' ');
        add_word(&text, lockdb_mistake_at(i).description, '\n');
    }
    return result_finish(&text, AS_TEXT, NULL);
}

/* (bytes of deadends, target, answer, a byte for each mistake that may fit) to those that still do.
 */
PyObject *core_diagnose(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    lockdb_set set = {.lock = LOCKDB_STANDARD_LOCK};
    lockdb_code target;
    int32_t answer;
    PyObject *before;
    if (!PyArg_ParseTuple(arguments, "O&IiS", parse_deadends, &set, &target, &answer, &before))
        return NULL;
    bool *fits = allocate_zeroed(lockdb_mistake_count(), sizeof *fits);
    if (!fits)
        return PyErr_NoMemory();
    for (size_t i = 0; i < MIN(lockdb_mistake_count(), (size_t)PyBytes_Size(before)); i++)
        fits[i] = PyBytes_AsString(before)[i] != 0;
    struct absence absence;
    lockdb_error error;
    leave_python(&absence);
    const lockdb_status status =
        lockdb_diagnose(&set, &target, &answer, 1, &(lockdb_options){.jobs = 1}, fits, &error);
    return_to_python(&absence);
    PyObject *after =
        succeeded(status, &error)
            ? PyBytes_FromStringAndSize((const char *)fits, (Py_ssize_t)lockdb_mistake_count())
            : NULL;
    free(fits);
    return after;
}
