/* SQLite's locks on a database file, taken through an open file description. */
#include "store/vfs/vfs.h"

int open_aside(const char *path, int flags, mode_t mode)
{
    int fd;
    while ((fd = open(path, flags | O_CLOEXEC, mode)) >= 0 && fd <= STDERR_FILENO) {
        close(fd);
        open("/dev/null", O_RDONLY);
    }
    return fd;
}

int open_for_locks(const struct shared_file *file)
{
    return open_aside(file->path, file->opened_as & SQLITE_OPEN_READONLY ? O_RDONLY : O_RDWR, 0);
}

int set_lock(int fd, int type, off_t first, off_t count)
{
    const struct flock lock = {.l_type = (short)type, .l_start = first, .l_len = count};
    if (fcntl(fd, F_OFD_SETLK, &lock) == 0)
        return SQLITE_OK;
    return errno == EAGAIN || errno == EACCES || errno == EINTR ? SQLITE_BUSY : SQLITE_IOERR_LOCK;
}

int other_lock(int fd, off_t first, off_t count)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = first, .l_len = count};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 ? lock.l_type : F_UNLCK;
}

int lock_file(sqlite3_file *handle, int level)
{
    struct shared_file *file = file_of(handle);
    if (file->fd < 0 && (file->fd = open_for_locks(file)) < 0) /* after a fork */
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

int unlock_file(sqlite3_file *handle, int level)
{
    struct shared_file *file = file_of(handle);
    if (file->level <= level)
        return SQLITE_OK;
    file->level = level;
    if (level == SQLITE_LOCK_SHARED &&
        set_lock(file->fd, F_RDLCK, SHARED, SHARED_BYTES) != SQLITE_OK)
        return SQLITE_IOERR_RDLOCK;
    return set_lock(file->fd, F_UNLCK, PENDING, level == SQLITE_LOCK_SHARED ? 2 : LOCK_BYTES);
}

int check_reserved(sqlite3_file *handle, int *is_reserved)
{
    *is_reserved = file_of(handle)->level > SQLITE_LOCK_SHARED ||
                   other_lock(file_of(handle)->fd, RESERVED, 1) != F_UNLCK;
    return SQLITE_OK;
}
