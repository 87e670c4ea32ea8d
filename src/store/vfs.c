/*
 * SQLite's own VFS, with locks that cannot harm anyone else's.
 *
 * A POSIX lock belongs to the process. So where a program has two copies of SQLite, as a Python
 * with one built in has once it imports lockdb, any unlock or close through one copy drops the
 * locks of the other, and a third party can then damage the file. Here the same bytes are locked
 * in the same order as SQLite does, but through an open file description, which is its own owner.
 * Closing would still drop the locks of the process, so a file stays open while any is held on it.
 */
#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef F_OFD_SETLK

/* From SQLite's file format. */
enum {
    PENDING = 0x40000000,
    RESERVED,
    SHARED,
    SHARED_BYTES = 510,
    WAL_LOCKS = 120,
    WAL_ALIVE = 128
};

/* It lives on, unused, for as long as it cannot be closed. */
struct shared_file {
    struct shared_file *next;
    struct stat facts;
    const char *path;
    int flags, opened_as, level;
    bool is_used;
    int fd, wal_fd; /* for the locks on the database, and for a WAL's shared memory; or -1 */
    ARRAY_OF(void *) regions;
    size_t region_bytes;
    sqlite3_file real[];
};

struct handle {
    sqlite3_file base;
    struct shared_file *file;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct shared_file *files;
static sqlite3_vfs *usual;

static struct shared_file *file_of(sqlite3_file *handle)
{
    return ((struct handle *)handle)->file;
}

static int set_lock(int fd, int type, off_t first, off_t count)
{
    const struct flock lock = {.l_type = (short)type, .l_start = first, .l_len = count};
    if (fcntl(fd, F_OFD_SETLK, &lock) == 0)
        return SQLITE_OK;
    return errno == EAGAIN || errno == EACCES || errno == EINTR ? SQLITE_BUSY : SQLITE_IOERR_LOCK;
}

static bool is_locked(int fd, off_t first, off_t count)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = first, .l_len = count};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Never a standard stream's number, to which a stray message could be written. */
static int open_aside(const struct shared_file *file, const char *path, int flags)
{
    int fd;
    flags |= O_CLOEXEC | (file->opened_as & SQLITE_OPEN_READONLY ? O_RDONLY : O_RDWR);
    while ((fd = open(path, flags, file->facts.st_mode & 0777)) >= 0 && fd <= STDERR_FILENO) {
        close(fd);
        open("/dev/null", O_RDONLY);
    }
    return fd;
}

static int lock_file(sqlite3_file *handle, int level)
{
    struct shared_file *file = file_of(handle);
    if (file->fd < 0 && (file->fd = open_aside(file, file->path, 0)) < 0) /* after a fork */
        return SQLITE_IOERR_LOCK;
    if (file->level >= level)
        return SQLITE_OK;
    int result =
        level == SQLITE_LOCK_RESERVED
            ? set_lock(file->fd, F_WRLCK, RESERVED, 1)
            : set_lock(file->fd, level == SQLITE_LOCK_SHARED ? F_RDLCK : F_WRLCK, PENDING, 1);
    if (result == SQLITE_OK && level == SQLITE_LOCK_SHARED) {
        result = set_lock(file->fd, F_RDLCK, SHARED, SHARED_BYTES);
        set_lock(file->fd, F_UNLCK, PENDING, 1);
    } else if (result == SQLITE_OK && level == SQLITE_LOCK_EXCLUSIVE) {
        file->level = SQLITE_LOCK_PENDING;
        result = set_lock(file->fd, F_WRLCK, SHARED, SHARED_BYTES);
    }
    file->level = result == SQLITE_OK ? level : file->level;
    return result;
}

static int unlock_file(sqlite3_file *handle, int level)
{
    struct shared_file *file = file_of(handle);
    if (file->level <= level)
        return SQLITE_OK;
    file->level = level;
    if (level == SQLITE_LOCK_SHARED &&
        set_lock(file->fd, F_RDLCK, SHARED, SHARED_BYTES) != SQLITE_OK)
        return SQLITE_IOERR_RDLOCK;
    return set_lock(file->fd, F_UNLCK, PENDING, level == SQLITE_LOCK_SHARED ? 2 : 2 + SHARED_BYTES);
}

static int check_reserved(sqlite3_file *handle, int *is_reserved)
{
    *is_reserved =
        file_of(handle)->level > SQLITE_LOCK_SHARED || is_locked(file_of(handle)->fd, RESERVED, 1);
    return SQLITE_OK;
}

/* Whoever comes first to a WAL's shared memory empties it. All then hold WAL_ALIVE to read. */
static int join_wal(struct shared_file *file)
{
    struct stat facts;
    if (file->wal_fd < 0 || fstat(file->wal_fd, &facts) != 0 || facts.st_nlink == 0) {
        char *path = sqlite3_mprintf("%s-shm", file->path);
        close(file->wal_fd);
        file->wal_fd = path ? open_aside(file, path, O_CREAT | O_NOFOLLOW) : -1;
        sqlite3_free(path);
    }
    if (file->wal_fd < 0)
        return SQLITE_CANTOPEN;
    if (set_lock(file->wal_fd, F_WRLCK, WAL_ALIVE, 1) == SQLITE_OK &&
        ftruncate(file->wal_fd, 0) != 0)
        return SQLITE_IOERR_SHMOPEN;
    return set_lock(file->wal_fd, F_RDLCK, WAL_ALIVE, 1);
}

static int map_wal(sqlite3_file *handle, int region, int bytes, int extends, void volatile **memory)
{
    struct shared_file *file = file_of(handle);
    const int result = file->region_bytes ? SQLITE_OK : join_wal(file);
    *memory = NULL;
    if (result != SQLITE_OK)
        return result;
    file->region_bytes = (size_t)bytes;
    for (struct stat facts; file->regions.count <= (size_t)region;) {
        const off_t begin = (off_t)file->regions.count * bytes;
        if (fstat(file->wal_fd, &facts) != 0 ||
            (facts.st_size < begin + bytes &&
             (!extends || posix_fallocate(file->wal_fd, begin, bytes) != 0)))
            return extends ? SQLITE_IOERR_SHMSIZE : SQLITE_OK;
        void *mapped = ARRAY_RESERVE(&file->regions, 1)
                           ? mmap(NULL, (size_t)(begin + bytes), PROT_READ | PROT_WRITE, MAP_SHARED,
                                  file->wal_fd, 0)
                           : MAP_FAILED;
        if (mapped == MAP_FAILED)
            return SQLITE_IOERR_SHMMAP;
        file->regions.items[file->regions.count++] = mapped;
    }
    /* Each mapping begins with the file, since a page may be larger than a region. */
    *memory = (char *)file->regions.items[region] + (size_t)region * (size_t)bytes;
    return SQLITE_OK;
}

static int lock_wal(sqlite3_file *handle, int first, int count, int flags)
{
    return set_lock(file_of(handle)->wal_fd,
                    flags & SQLITE_SHM_UNLOCK   ? F_UNLCK
                    : flags & SQLITE_SHM_SHARED ? F_RDLCK
                                                : F_WRLCK,
                    WAL_LOCKS + first, count);
}

static void fence_wal(sqlite3_file *handle)
{
    (void)handle;
    static atomic_int any;
    atomic_fetch_add(&any, 1);
}

static int leave_wal(sqlite3_file *handle, int deletes)
{
    struct shared_file *file = file_of(handle);
    for (; file->regions.count > 0; file->regions.count--)
        munmap(file->regions.items[file->regions.count - 1],
               file->regions.count * file->region_bytes);
    char *path = deletes ? sqlite3_mprintf("%s-shm", file->path) : NULL;
    if (path)
        unlink(path);
    sqlite3_free(path);
    file->region_bytes = 0;
    set_lock(file->wal_fd, F_UNLCK, 0, 0);
    return SQLITE_OK;
}

/* Where it may, it holds all locks meanwhile, so that no other thread takes one just then. */
static void close_unused(void)
{
    for (struct shared_file **link = &files, *file; (file = *link);) {
        if (file->is_used || (set_lock(file->fd, F_WRLCK, PENDING, 2 + SHARED_BYTES) != SQLITE_OK &&
                              is_locked(file->fd, PENDING, 2 + SHARED_BYTES))) {
            link = &file->next;
            continue;
        }
        *link = file->next;
        if (file->real->pMethods)
            file->real->pMethods->xClose(file->real);
        if (file->wal_fd >= 0)
            close(file->wal_fd);
        if (file->fd >= 0)
            close(file->fd);
        sqlite3_free_filename(file->path);
        free((void *)file->regions.items);
        free(file);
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
                                 .flags = flags, .fd = -1, .wal_fd = -1};
    files = file;
    const int result = file->path
                           ? usual->xOpen(usual, file->path, file->real, flags, &file->opened_as)
                           : SQLITE_NOMEM;
    if (result == SQLITE_OK &&
        ((file->fd = open_aside(file, path, 0)) < 0 || fstat(file->fd, &file->facts) != 0))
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
    }
    close_unused();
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
        close(file->wal_fd);
        file->fd = file->wal_fd = -1;
        file->level = SQLITE_LOCK_NONE;
    }
    after_fork();
}

const char *store_vfs(void)
{
    static sqlite3_vfs ours;
    static char name[32];
    pthread_mutex_lock(&mutex);
    if (!usual && (usual = sqlite3_vfs_find(NULL))) {
        ours = *usual;
        /* A process may hold several copies of this library too. */
        ours.zName = sqlite3_snprintf(sizeof name, name, "lockdb-%p", (void *)&ours);
        ours.xOpen = open_file;
        pthread_atfork(before_fork, after_fork, after_fork_in_child);
    }
    if (usual) /* again, in case SQLite has been shut down meanwhile */
        sqlite3_vfs_register(&ours, false);
    pthread_mutex_unlock(&mutex);
    return name;
}

#else

const char *store_vfs(void)
{
    return NULL;
}

#endif
