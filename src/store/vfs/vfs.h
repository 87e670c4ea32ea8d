/*
 * SQLite's own VFS, with locks that cannot harm anyone else's.
 *
 * A POSIX lock belongs to the process. So where a program has two copies of SQLite, as a Python
 * with one built in has once it imports lockdb, any unlock or close through one copy drops the
 * locks of the other, and a third party can then damage the file. Here the same bytes are locked
 * in the same order as SQLite does, but through an open file description, which is its own owner.
 * Closing would still drop the locks of the process, so a file stays open while anyone else in the
 * process has it open.
 *
 * The lockdb program and the extension have one copy of SQLite, and are built without this folder.
 */
#ifndef STORE_VFS_VFS_H
#define STORE_VFS_VFS_H

#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The bytes that SQLite's file format sets aside for locks. */
enum { PENDING = 0x40000000, RESERVED, SHARED, SHARED_BYTES = 510, LOCK_BYTES = 2 + SHARED_BYTES };

/* A WAL's shared memory, which lies in the file whose name ends in -shm. */
struct wal_index {
    int fd; /* or -1 */
    bool is_read_only, is_joined;
    ARRAY_OF(void *) regions;
    size_t region_bytes;
};

/* It lives on, unused, for as long as it cannot be closed. */
struct shared_file {
    struct shared_file *next;
    struct stat facts;
    const char *path;
    int flags, opened_as;
    bool is_used;
    int fd;          /* for the locks; or -1 */
    int level;       /* of the lock that is held */
    int descriptors; /* that the process had on it, when they were last counted */
    struct wal_index wal;
    sqlite3_file real[];
};

struct handle {
    sqlite3_file base;
    struct shared_file *file;
};

static inline struct shared_file *file_of(sqlite3_file *handle)
{
    return ((struct handle *)handle)->file;
}

/* locks.c */

/* Like open, but never gives a standard stream's number, to which a stray message could go. */
int open_aside(const char *path, int flags, mode_t mode);
int open_for_locks(const struct shared_file *file);
int set_lock(int fd, int type, off_t first, off_t count);

/* The type of someone else's lock on those bytes, or F_UNLCK. */
int other_lock(int fd, off_t first, off_t count);

int lock_file(sqlite3_file *handle, int level);
int unlock_file(sqlite3_file *handle, int level);
int check_reserved(sqlite3_file *handle, int *is_reserved);

/* wal_index.c */

int map_wal(sqlite3_file *handle, int region, int bytes, int extends, void volatile **memory);
int lock_wal(sqlite3_file *handle, int first, int count, int flags);
void fence_wal(sqlite3_file *handle);
int leave_wal(sqlite3_file *handle, int deletes);

#endif
