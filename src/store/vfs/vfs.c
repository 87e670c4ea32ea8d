/* Opening and closing files, and registering the VFS. */
#include "store/vfs/vfs.h"

#include <dirent.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct shared_file *files;
static sqlite3_vfs *usual;
static sqlite3_vfs ours;

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void count_descriptors_on(const struct stat *facts, int count)
{
    for (struct shared_file *file = files; file; file = file->next)
        file->descriptors += is_same_file(&file->facts, facts) ? count : 0;
}

/* Counts those that the process has on each file, other than ours. False if it cannot be known. */
static bool count_other_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return false;
    for (struct shared_file *file = files; file; file = file->next)
        file->descriptors = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat facts;
        if (*entry->d_name != '.' && fstat((int)strtol(entry->d_name, NULL, 10), &facts) == 0)
            count_descriptors_on(&facts, 1);
    }
    closedir(folder);
    for (const struct shared_file *file = files; file; file = file->next)
        count_descriptors_on(&file->facts, -(file->fd >= 0) - (file->real->pMethods != NULL));
    return true;
}

static void destroy(struct shared_file *file)
{
    if (file->real->pMethods)
        file->real->pMethods->xClose(file->real);
    if (file->wal.fd >= 0)
        close(file->wal.fd);
    if (file->fd >= 0)
        close(file->fd);
    sqlite3_free_filename(file->path);
    free((void *)file->wal.regions.items);
    free(file);
}

/* Without a count, a lock on the file is the only sign that someone else may have it open. */
static void close_unused(void)
{
    const bool has_count = count_other_descriptors();
    for (struct shared_file **link = &files, *file; (file = *link);) {
        if (file->is_used || (has_count ? file->descriptors > 0
                                        : other_lock(file->fd, PENDING, LOCK_BYTES) != F_UNLCK)) {
            link = &file->next;
        } else {
            *link = file->next;
            destroy(file);
        }
    }
}

static int close_file(sqlite3_file *handle)
{
    unlock_file(handle, SQLITE_LOCK_NONE);
    pthread_mutex_lock(&mutex);
    file_of(handle)->is_used = false;
    close_unused();
    pthread_mutex_unlock(&mutex);
    return SQLITE_OK;
}

/* clang-format off */
#define PASS_ON(method, parameters, ...) \
    static int pass_##method parameters \
    { \
        file = file_of(file)->real; \
        return file->pMethods->x##method(__VA_ARGS__); \
    }

PASS_ON(Read, (sqlite3_file *file, void *bytes, int count, sqlite3_int64 at), file, bytes, count, at)
PASS_ON(Write, (sqlite3_file *file, const void *bytes, int count, sqlite3_int64 at), file, bytes, count, at)
PASS_ON(Truncate, (sqlite3_file *file, sqlite3_int64 size), file, size)
PASS_ON(Sync, (sqlite3_file *file, int flags), file, flags)
PASS_ON(FileSize, (sqlite3_file *file, sqlite3_int64 *size), file, size)
PASS_ON(FileControl, (sqlite3_file *file, int request, void *argument), file, request, argument)
PASS_ON(SectorSize, (sqlite3_file *file), file)
PASS_ON(DeviceCharacteristics, (sqlite3_file *file), file)
/* clang-format on */

static int open_anew(const char *path, int flags, struct shared_file **made)
{
    struct shared_file *file = *made = allocate_zeroed(1, sizeof *file + (size_t)usual->szOsFile);
    if (!file)
        return SQLITE_NOMEM;
    *file = (struct shared_file){files, .path = sqlite3_create_filename(path, "", "", 0, NULL),
                                 .flags = flags, .fd = -1, .wal.fd = -1};
    files = file;
    const int result = file->path
                           ? usual->xOpen(usual, file->path, file->real, flags, &file->opened_as)
                           : SQLITE_NOMEM;
    if (result == SQLITE_OK &&
        ((file->fd = open_for_locks(file)) < 0 || fstat(file->fd, &file->facts) != 0))
        return SQLITE_CANTOPEN;
    return result;
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *handle, int flags,
                     int *opened_as)
{
    static const sqlite3_io_methods methods = {2,
                                               close_file,
                                               pass_Read,
                                               pass_Write,
                                               pass_Truncate,
                                               pass_Sync,
                                               pass_FileSize,
                                               lock_file,
                                               unlock_file,
                                               check_reserved,
                                               pass_FileControl,
                                               pass_SectorSize,
                                               pass_DeviceCharacteristics,
                                               map_wal,
                                               lock_wal,
                                               fence_wal,
                                               leave_wal,
                                               NULL,
                                               NULL};
    (void)vfs;
    if (!(flags & SQLITE_OPEN_MAIN_DB) || !path) /* journals have no locks */
        return usual->xOpen(usual, path, handle, flags, opened_as);
    struct stat facts = {0};
    stat(path, &facts);
    pthread_mutex_lock(&mutex);
    struct shared_file *file = files;
    while (file && (file->is_used || file->flags != flags || !is_same_file(&file->facts, &facts) ||
                    strcmp(file->path, path) != 0))
        file = file->next;
    const int result = file ? SQLITE_OK : open_anew(path, flags, &file);
    const int cause = errno; /* which SQLite asks for next */
    *(struct handle *)handle = (struct handle){{result == SQLITE_OK ? &methods : NULL}, file};
    if (result == SQLITE_OK) {
        file->is_used = true;
        *(opened_as ? opened_as : &flags) = file->opened_as;
    } else {
        close_unused();
    }
    pthread_mutex_unlock(&mutex);
    errno = cause;
    return result;
}

static void before_fork(void)
{
    pthread_mutex_lock(&mutex);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&mutex);
}

/* A child that shared its parent's descriptions would also share, and prolong, its locks. */
static void after_fork_in_child(void)
{
    for (struct shared_file *file = files; file; file = file->next) {
        close(file->fd);
        close(file->wal.fd);
        file->fd = file->wal.fd = -1;
        file->level = SQLITE_LOCK_NONE;
    }
    after_fork();
}

/* Linux has them since 3.15, but not every sandbox does. */
static bool has_open_file_locks(void)
{
    struct flock lock = {.l_type = F_RDLCK};
    const int fd = open_aside("/dev/null", O_RDONLY, 0);
    const bool has = fcntl(fd, F_OFD_GETLK, &lock) == 0 || errno != EINVAL;
    close(fd);
    return has;
}

const char *store_vfs(void)
{
    static char name[32];
    pthread_mutex_lock(&mutex);
    if (!usual && has_open_file_locks() && (usual = sqlite3_vfs_find(NULL))) {
        ours = *usual;
        /* A process may hold several copies of this library too. */
        ours.zName = sqlite3_snprintf(sizeof name, name, "lockdb-%p", (void *)&ours);
        ours.xOpen = open_file;
        pthread_atfork(before_fork, after_fork, after_fork_in_child);
    }
    if (usual) /* again, in case SQLite has been shut down meanwhile */
        sqlite3_vfs_register(&ours, false);
    pthread_mutex_unlock(&mutex);
    return usual ? name : NULL;
}

/* SQLite may stay in the process after this library has been unloaded. */
__attribute__((destructor)) static void unregister(void)
{
    if (usual)
        sqlite3_vfs_unregister(&ours);
}
