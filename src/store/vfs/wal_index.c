/* The shared memory of a database that its owner has put in WAL mode, and the locks on it. */
#include "store/vfs/vfs.h"

#include <stdatomic.h>
#include <sys/mman.h>

/* Bytes of that file: SQLite's eight locks, and one that all who use it hold to read. */
enum { WAL_LOCKS = 120, WAL_ALIVE = 128 };

/* It gets the database's owner and mode, so that whoever may use the one may use the other. */
static void open_index(struct shared_file *file)
{
    struct wal_index *wal = &file->wal;
    const mode_t mode = file->facts.st_mode & 0777;
    char *path = sqlite3_mprintf("%s-shm", file->path);
    if (wal->fd >= 0)
        close(wal->fd);
    wal->fd = path ? open_aside(path, O_RDWR | O_CREAT | O_NOFOLLOW, mode) : -1;
    wal->is_read_only = wal->fd < 0;
    if (path && wal->is_read_only)
        wal->fd = open_aside(path, O_RDONLY | O_NOFOLLOW, 0);
    sqlite3_free(path);
    struct stat facts;
    if (wal->is_read_only || fstat(wal->fd, &facts) != 0 || facts.st_size > 0)
        return;
    /* As for SQLite, these are favours to others, and their failure is none of ours. */
    if (fchmod(wal->fd, mode) == 0 && geteuid() == 0)
        (void)!fchown(wal->fd, file->facts.st_uid, file->facts.st_gid);
}

/* Whoever comes first empties it. One who may not write has SQLite keep a private index instead. */
static int join(struct shared_file *file)
{
    struct wal_index *wal = &file->wal;
    struct stat facts;
    if (wal->fd < 0 || fstat(wal->fd, &facts) != 0 || facts.st_nlink == 0)
        open_index(file);
    if (wal->fd < 0)
        return SQLITE_CANTOPEN;
    if (other_lock(wal->fd, WAL_ALIVE, 1) == F_UNLCK) {
        if (wal->is_read_only)
            return SQLITE_READONLY_CANTINIT;
        const int result = set_lock(wal->fd, F_WRLCK, WAL_ALIVE, 1);
        if (result != SQLITE_OK)
            return result;
        if (ftruncate(wal->fd, 0) != 0)
            return SQLITE_IOERR_SHMOPEN;
    }
    const int result = set_lock(wal->fd, F_RDLCK, WAL_ALIVE, 1);
    wal->is_joined = result == SQLITE_OK;
    return result;
}

/* Maps no more than the file holds, unless it `extends` that. */
static int map_regions(struct wal_index *wal, size_t count, bool extends)
{
    const int access = wal->is_read_only ? PROT_READ : PROT_READ | PROT_WRITE;
    while (wal->regions.count < count) {
        const off_t begin = (off_t)(wal->regions.count * wal->region_bytes);
        const off_t end = begin + (off_t)wal->region_bytes;
        struct stat facts;
        if (fstat(wal->fd, &facts) != 0)
            return SQLITE_IOERR_SHMSIZE;
        if (facts.st_size < end && !extends)
            return SQLITE_OK;
        if (facts.st_size < end && posix_fallocate(wal->fd, begin, end - begin) != 0)
            return SQLITE_IOERR_SHMSIZE;
        /* Each mapping begins with the file, since a page may be larger than a region. */
        void *mapped = ARRAY_RESERVE(&wal->regions, 1)
                           ? mmap(NULL, (size_t)end, access, MAP_SHARED, wal->fd, 0)
                           : MAP_FAILED;
        if (mapped == MAP_FAILED)
            return SQLITE_IOERR_SHMMAP;
        wal->regions.items[wal->regions.count++] = mapped;
    }
    return SQLITE_OK;
}

int map_wal(sqlite3_file *handle, int region, int bytes, int extends, void volatile **memory)
{
    struct wal_index *wal = &file_of(handle)->wal;
    const size_t number = (size_t)region;
    int result = wal->is_joined ? SQLITE_OK : join(file_of(handle));
    wal->region_bytes = (size_t)bytes;
    if (result == SQLITE_OK)
        result = map_regions(wal, number + 1, extends);
    *memory = number < wal->regions.count
                  ? (char *)wal->regions.items[number] + number * wal->region_bytes
                  : NULL;
    return result == SQLITE_OK && wal->is_read_only ? SQLITE_READONLY : result;
}

int lock_wal(sqlite3_file *handle, int first, int count, int flags)
{
    const int type = flags & SQLITE_SHM_SHARED ? F_RDLCK : F_WRLCK;
    return set_lock(file_of(handle)->wal.fd, flags & SQLITE_SHM_UNLOCK ? F_UNLCK : type,
                    WAL_LOCKS + first, count);
}

void fence_wal(sqlite3_file *handle)
{
    (void)handle;
    static atomic_int any;
    atomic_fetch_add(&any, 1);
}

int leave_wal(sqlite3_file *handle, int deletes)
{
    struct wal_index *wal = &file_of(handle)->wal;
    for (; wal->regions.count > 0; wal->regions.count--)
        munmap(wal->regions.items[wal->regions.count - 1], wal->regions.count * wal->region_bytes);
    char *path = deletes ? sqlite3_mprintf("%s-shm", file_of(handle)->path) : NULL;
    if (path)
        unlink(path);
    sqlite3_free(path);
    wal->is_joined = false;
    set_lock(wal->fd, F_UNLCK, 0, 0);
    return SQLITE_OK;
}
