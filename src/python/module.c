/* The module itself, and the functions that need no handle. */
#include "python/core.h"

/* (lock, bytes of deadends) to a handle. */
static PyObject *core_table(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    lockdb_set set;
    if (!PyArg_ParseTuple(arguments, "O&O&", parse_lock, &set.lock, parse_deadends, &set))
        return NULL;
    struct absence absence;
    lockdb_table *table;
    lockdb_error error;
    leave_python(&absence);
    const lockdb_status status = lockdb_table_of(&set, &table, &error);
    return_to_python(&absence);
    return succeeded(status, &error) ? (PyObject *)handle_new(table) : NULL;
}

/* (lock, bytes of deadends, target) to a distance. */
static PyObject *core_solve(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *target;
    lockdb_set set;
    lockdb_code code;
    if (!PyArg_ParseTuple(arguments, "O&O&O", parse_lock, &set.lock, parse_deadends, &set,
                          &target) ||
        !read_code(&set.lock, target, &code))
        return NULL;
    struct absence absence;
    lockdb_answer answer;
    lockdb_error error;
    leave_python(&absence);
    const lockdb_status status = lockdb_solve(&set, code, &answer, NULL, &error);
    return_to_python(&absence);
    return succeeded(status, &error) ? PyLong_FromLong(answer.distance) : NULL;
}

static PyMethodDef methods[] = {
    {"distance", (PyCFunction)(void (*)(void))table_distance, METH_FASTCALL, NULL},
    {"ask", (PyCFunction)(void (*)(void))table_ask, METH_FASTCALL, NULL},
    {"info", table_info, METH_O, NULL},
    {"copy", table_copy, METH_O, NULL},
    {"distances", table_distances, METH_VARARGS, NULL},
    {"run", database_run, METH_VARARGS, NULL},
    {"add", database_add, METH_VARARGS, NULL},
    {"pairs", database_pairs, METH_VARARGS, NULL},
    {"close", handle_close, METH_NOARGS, NULL},
    {0},
};

static PyMethodDef functions[] = {
    {"code", core_code, METH_VARARGS, NULL},
    {"digits", core_digits, METH_O, NULL},
    {"name", core_name, METH_O, NULL},
    {"pack", core_pack, METH_VARARGS, NULL},
    {"table", core_table, METH_VARARGS, NULL},
    {"open", core_open, METH_VARARGS, NULL},
    {"solve", core_solve, METH_VARARGS, NULL},
    {"generate", core_generate, METH_VARARGS, NULL},
    {"mistakes", core_mistakes, METH_NOARGS, NULL},
    {"diagnose", core_diagnose, METH_VARARGS, NULL},
    {"before_fork", core_before_fork, METH_NOARGS, NULL},
    {"after_fork", core_after_fork, METH_O, NULL},
    {0},
};

static bool fill_module(PyObject *module)
{
    PyType_Slot slots[] = {
        {Py_tp_methods, methods}, {Py_tp_dealloc, __extension__(void *) handle_dealloc}, {0}};
    PyType_Spec spec = {
        "lockdb._core.Handle", sizeof(struct handle), 0,
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE, slots};
    handle_type = (PyTypeObject *)PyType_FromSpec(&spec);
    core_error = handle_type
                     ? PyErr_NewExceptionWithDoc("lockdb.Error",
                                                 "A database is missing, foreign, damaged, busy or "
                                                 "closed, or the system has failed.",
                                                 NULL, NULL)
                     : NULL;
    return core_error && PyModule_AddType(module, handle_type) == 0 &&
           PyModule_AddObjectRef(module, "Error", core_error) == 0 &&
           PyModule_AddStringConstant(module, "version", lockdb_version()) == 0;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "lockdb._core", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill_module(module))
        Py_CLEAR(module);
    return module;
}
