/* Linked in place of src/base/memory.c. */
#include "support/faults.h"

#include "base/memory.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>

static enum fault armed;
static bool is_persistent;
static atomic_llong steps_left;

void faults_arm(enum fault fault, int64_t steps, bool persists)
{
    armed = fault;
    is_persistent = persists;
    steps_left = steps;
}

bool faults_disarm(void)
{
    armed = FAULT_NONE;
    return steps_left < 0;
}

static bool strikes(enum fault fault)
{
    if (fault != armed)
        return false;
    const long long left = steps_left--;
    return left == 0 || (left < 0 && is_persistent);
}

void *allocate_zeroed(size_t count, size_t size)
{
    return strikes(FAULT_MEMORY) ? NULL : calloc(count + !count, size);
}

void *reallocate(void *old, size_t count, size_t size)
{
    return strikes(FAULT_MEMORY) ? NULL : realloc(old, count * size + !count);
}

static sqlite3_mem_methods real_memory;
static sqlite3_vfs *real_vfs;
static sqlite3_vfs faulty_vfs;

static void *faulty_malloc(int size)
{
    return strikes(FAULT_MEMORY) ? NULL : real_memory.xMalloc(size);
}

static void *faulty_realloc(void *old, int size)
{
    return strikes(FAULT_MEMORY) ? NULL : real_memory.xRealloc(old, size);
}

/* A file's methods are swapped for a copy that also holds the real ones. */
struct methods {
    sqlite3_io_methods faulty;
    const sqlite3_io_methods *real;
};

static const sqlite3_io_methods *real_methods(const sqlite3_file *file)
{
    return ((const struct methods *)file->pMethods)->real;
}

static bool change_fails(void)
{
    if (strikes(FAULT_KILL))
        raise(SIGKILL);
    return strikes(FAULT_IO);
}

static int faulty_read(sqlite3_file *file, void *bytes, int count, sqlite3_int64 offset)
{
    return strikes(FAULT_IO) ? SQLITE_IOERR_READ
                             : real_methods(file)->xRead(file, bytes, count, offset);
}

static int faulty_write(sqlite3_file *file, const void *bytes, int count, sqlite3_int64 offset)
{
    if (strikes(FAULT_FULL))
        return SQLITE_FULL;
    return change_fails() ? SQLITE_IOERR_WRITE
                          : real_methods(file)->xWrite(file, bytes, count, offset);
}

static int faulty_sync(sqlite3_file *file, int flags)
{
    (void)file;
    (void)flags;
    /*
     * Only a power cut would notice that nothing is synced, and these tests run thousands of
     * commits.
     */
    return change_fails() ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static int faulty_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    return change_fails() ? SQLITE_IOERR_TRUNCATE : real_methods(file)->xTruncate(file, size);
}

static int faulty_delete(sqlite3_vfs *vfs, const char *name, int sync_directory)
{
    (void)vfs;
    (void)sync_directory;
    return change_fails() ? SQLITE_IOERR_DELETE : real_vfs->xDelete(real_vfs, name, 0);
}

static int faulty_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                       int *out_flags)
{
    (void)vfs;
    static struct methods kinds[2]; /* a database locks, and a journal does not */
    const int result = real_vfs->xOpen(real_vfs, name, file, flags, out_flags);
    if (result != SQLITE_OK)
        return result;
    struct methods *methods = &kinds[(flags & SQLITE_OPEN_MAIN_DB) != 0];
    *methods = (struct methods){*file->pMethods, file->pMethods};
    methods->faulty.xRead = faulty_read;
    methods->faulty.xWrite = faulty_write;
    methods->faulty.xSync = faulty_sync;
    methods->faulty.xTruncate = faulty_truncate;
    file->pMethods = &methods->faulty;
    return SQLITE_OK;
}

void faults_install(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
    sqlite3_mem_methods faulty_memory = real_memory;
    faulty_memory.xMalloc = faulty_malloc;
    faulty_memory.xRealloc = faulty_realloc;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &faulty_memory);

    real_vfs = sqlite3_vfs_find(NULL);
    faulty_vfs = *real_vfs;
    faulty_vfs.zName = "faulty";
    faulty_vfs.xOpen = faulty_open;
    faulty_vfs.xDelete = faulty_delete;
    sqlite3_vfs_register(&faulty_vfs, 1);
}
