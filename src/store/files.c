#include "store/database.h"

#include "base/progress.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_NAP_MS = 10,
    MAX_OPEN = 16,    /* each takes two descriptors */
    CACHE_KIB = 4096, /* for the pages of all the open files of a folder */
};

/*
 * The journal stays SQLite's default, the rollback journal: a WAL database cannot be read in a
 * read-only directory, and loses commits when it is copied alone.
 *
 * EXTRA also syncs the journal's removal, which is the moment of commit. The cache holds all that
 * one transaction changes in a database of a million sets; beyond that it spills, and memory stays
 * bounded. Only a blank file takes the page size: twice the default halves the writes of a commit
 * and wastes less room, and more would slow the loading of tables.
 */
static const char writer_settings[] =
    "PRAGMA page_size = 8192; PRAGMA synchronous = EXTRA; PRAGMA cache_size = -57344";

/* A reader still opens the file to write where it may, to roll back a crashed writer's journal. */
static const char reader_settings[] = "PRAGMA query_only = ON";

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

static int wait_while_busy(void *context, int attempts)
{
    struct store_file *file = context;
    const lockdb_options *options = &file->files->options;
    if (attempts == 0)
        file->busy_since_ms = monotonic_ms();
    if (file->store.may_not_wait && attempts > LONGEST_NAP_MS)
        return 0;
    /* A commit is usually over within the first few naps, which go unreported. */
    file->store.was_stopped =
        attempts > 2 * LONGEST_NAP_MS &&
        progress_report(options, "waiting for the database", 0, 0, NULL) != LOCKDB_OK;
    if (file->store.was_stopped || monotonic_ms() - file->busy_since_ms >= options->wait_ms)
        return 0;
    sqlite3_sleep(MIN(attempts + 1, LONGEST_NAP_MS));
    return 1;
}

static lockdb_status check_path(const struct store_file *file, lockdb_mode mode,
                                lockdb_error *error)
{
    const char *name = file->store.name;
    struct stat facts;
    if (stat(file->path, &facts) != 0) {
        if (errno != ENOENT)
            return FAIL(error, LOCKDB_IO, "%s: %s; check the path", show_bare(name).text,
                        strerror(errno));
        if (mode == LOCKDB_CREATE)
            return LOCKDB_OK;
        return FAIL(error, LOCKDB_IO,
                    "%s: no such database; check the path, or build a set to create it",
                    show_bare(name).text);
    }
    /* SQLite takes a file of one byte for an empty one, and would write over it. */
    if (!S_ISREG(facts.st_mode) || facts.st_size == 1)
        return store_fail_foreign(name, error);
    return LOCKDB_OK;
}

static lockdb_status connect_to(struct store_file *file, lockdb_mode mode, lockdb_error *error)
{
    struct store *store = &file->store;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                      (mode == LOCKDB_CREATE ? SQLITE_OPEN_CREATE : 0);
    const int result = sqlite3_open_v2(file->path, &store->sql, flags, store_vfs());
    file->files->open += store->sql != NULL;
    if (result == SQLITE_CANTOPEN)
        return store_fail_to_open(store->name, sqlite3_system_errno(store->sql), error);
    TRY(store_status(store, result, error));
    sqlite3_busy_handler(store->sql, wait_while_busy, file);
    /* Whoever wrote the file, nothing in its schema gets to run. */
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    /* The file may be someone else's: closing must not fold in their WAL, nor leave one of ours. */
    const char *wal = sqlite3_filename_wal(sqlite3_db_filename(store->sql, "main"));
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, access(wal, F_OK) == 0, NULL);
    TRY(store_check_format(store, error));
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    file->has_wal = access(wal, F_OK) == 0;

    TRY(store_execute(store, mode == LOCKDB_READ ? reader_settings : writer_settings, error));
    return mode == LOCKDB_CREATE && !store->has_tables ? store_create_tables(store, error)
                                                       : LOCKDB_OK;
}

static void close_file(struct store_file *file)
{
    file->files->open -= file->store.sql != NULL;
    store_release(&file->store);
    sqlite3_close(file->store.sql);
    file->store.sql = NULL;
}

static lockdb_status open_file(struct store_file *file, lockdb_error *error)
{
    file->store.times_opened++;
    file->store.has_names = false;
    file->store.read_back = 0;
    TRY(check_path(file, file->files->mode, error));
    const lockdb_status status = connect_to(file, file->files->mode, error);
    if (status != LOCKDB_OK)
        close_file(file);
    if (status == LOCKDB_DAMAGED && error) /* so there is nothing that a merge could save */
        error_format(
            error,
            "%s; if it was cut short, copy it again, or else delete it and build its sets again",
            error->message);
    return status;
}

static lockdb_status open_in_folder(struct store *store, lockdb_error *error)
{
    struct store_file *file = (struct store_file *)store;
    struct files *files = file->files;
    /* Goes round, passing over any file that is in the middle of a read. */
    for (uint32_t tried = 0; files->open >= MAX_OPEN && tried < files->count; tried++) {
        struct store_file *other = &files->members[files->next_to_close++ % files->count];
        if (other->store.read_depth == 0)
            close_file(other);
    }
    char settings[32];
    snprintf(settings, sizeof settings, "PRAGMA cache_size = -%u",
             CACHE_KIB / MIN(files->count + 1, MAX_OPEN));
    TRY(open_file(file, error));
    return store_execute(store, settings, error);
}

static uint64_t stamp_of(const struct stat *facts, bool with_time)
{
    const int64_t changed_ns = facts->st_ctim.tv_sec * INT64_C(1000000000) + facts->st_ctim.tv_nsec;
    const uint64_t place = mix_bits(mix_bits(facts->st_dev) ^ facts->st_ino);
    return with_time ? mix_bits(place ^ (uint64_t)changed_ns) : place;
}

/*
 * As git does, this goes by a file's times, and distrusts one so recent that a second change could
 * have the same. Some file systems count only whole seconds, or two.
 */
static bool shard_has_changed(struct store_file *file)
{
    struct timespec now;
    struct stat facts = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    const bool exists = stat(file->path, &facts) == 0;
    const int64_t age_ms = (now.tv_sec - facts.st_ctim.tv_sec) * INT64_C(1000) +
                           (now.tv_nsec - facts.st_ctim.tv_nsec) / 1000000;
    const bool is_sure = exists && !file->has_wal && age_ms > (facts.st_ctim.tv_nsec ? 30 : 2000);
    const uint64_t stamp = is_sure ? stamp_of(&facts, true) : 0;
    const bool has_changed =
        !is_sure || stamp != file->stamp || file->bytes != (uint64_t)facts.st_size;
    file->stamp = stamp;
    file->bytes = (uint64_t)facts.st_size;
    return has_changed;
}

/*
 * SQLite notices every commit to a file that is open, but not a `mv` or a `cp` over it. A writer
 * changes the file's time itself, so only a reader can go by that. While there is no file at all,
 * the old one serves.
 */
static bool was_replaced(struct store_file *file)
{
    struct stat facts;
    if (file->store.read_depth > 0 || stat(file->path, &facts) != 0)
        return false;
    const uint64_t before = file->stamp;
    file->stamp = stamp_of(&facts, file->files->mode == LOCKDB_READ);
    return before != 0 && file->stamp != before;
}

bool file_has_changed(struct store_file *file)
{
    const bool has_changed = file->files->is_folder ? shard_has_changed(file) : was_replaced(file);
    if (has_changed && file->store.read_depth == 0)
        close_file(file);
    return has_changed;
}

static void follow_file(struct store *store)
{
    file_has_changed((struct store_file *)store);
}

static lockdb_status open_alone(struct store *store, lockdb_error *error)
{
    struct store_file *file = (struct store_file *)store;
    was_replaced(file); /* before, so that a replacement at any later moment shows */
    TRY(open_file(file, error));
    if (file->stamp == 0) /* it has just been created */
        was_replaced(file);
    return LOCKDB_OK;
}

/* The file is shown as `shown`, and found in `place`; each is then followed by `leaf`. */
static lockdb_status add_member(struct files *files, const char *shown, const char *place,
                                const char *leaf, lockdb_error *error)
{
    const size_t path_size = strlen(place) + strlen(leaf) + 1;
    const size_t name_size = strlen(shown) + strlen(leaf) + 1;
    char *path = allocate(path_size + name_size, 1);
    if (!path)
        return FAIL_NO_MEMORY(error);
    snprintf(path, path_size, "%s%s", place, leaf);
    snprintf(path + path_size, name_size, "%s%s", shown, leaf);
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
        free(path);
    else
        files->members[files->count++] =
            (struct store_file){.store = {.schema = "main",
                                          .name = path + path_size,
                                          .reopen = files->is_folder ? open_in_folder : open_alone,
                                          .follow_file = follow_file},
                                .files = files,
                                .path = path};
    return LOCKDB_OK;
}

static lockdb_status open_one_file(struct files *files, lockdb_error *error)
{
    if (!(files->members = allocate(1, sizeof *files->members)))
        return FAIL_NO_MEMORY(error);
    /* By its full path: it may be opened again later, and the program may move meanwhile. */
    char place[PATH_MAX + 1] = "";
    if (*files->name != '/') {
        if (!getcwd(place, PATH_MAX))
            return store_fail_to_open(files->name, errno, error);
        memcpy(strchr(place, '\0'), "/", 2);
    }
    TRY(add_member(files, "", place, files->name, error));
    return files->count ? open_alone(files_store(files, 0), error)
                        : store_fail_foreign(files->name, error);
}

static int is_database_name(const struct dirent *entry)
{
    return fnmatch("*.db", entry->d_name, FNM_PERIOD) == 0;
}

/* alphasort would depend on the caller's locale. */
static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static lockdb_status list_folder(struct files *files, lockdb_error *error)
{
    char place[PATH_MAX];
    struct dirent **entries;
    const int count = realpath(files->name, place)
                          ? scandir(place, &entries, is_database_name, compare_entries)
                          : -1;
    if (count < 0)
        return store_fail_to_open(files->name, errno, error);
    files->members = allocate((size_t)count, sizeof *files->members);
    lockdb_status status = files->members ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    for (int i = 0; i < count; i++) {
        char leaf[sizeof "/" + NAME_MAX];
        snprintf(leaf, sizeof leaf, "/%s", entries[i]->d_name);
        if (status == LOCKDB_OK)
            status = add_member(files, files->name, place, leaf, error);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static lockdb_status open_folder(struct files *files, lockdb_error *error)
{
    for (char *last = strchr(files->name, '\0') - 1; last > files->name && *last == '/'; last--)
        *last = '\0';
    if (files->mode != LOCKDB_READ)
        return FAIL(error, LOCKDB_FOREIGN,
                    "%s: a folder of databases can only be read; name one file in it",
                    show_bare(files->name).text);
    TRY(list_folder(files, error));
    if (files->count == 0)
        return FAIL(error, LOCKDB_FOREIGN,
                    "%s: the folder holds no database; its files' names must end in .db",
                    show_bare(files->name).text);
    for (struct store_file *each = files->members; each < files->members + files->count; each++) {
        file_has_changed(each);
        /* Damage comes up again wherever that file is needed, and `merge` can do without it. */
        const lockdb_status status = open_in_folder(&each->store, error);
        if (status != LOCKDB_DAMAGED)
            TRY(status);
    }
    return LOCKDB_OK;
}

lockdb_status files_open(struct files *files, const char *path, lockdb_mode mode,
                         const lockdb_options *options, lockdb_error *error)
{
    struct stat facts;
    *files = (struct files){.name = allocate(strlen(path) + 1, 1),
                            .mode = mode,
                            .options = *options,
                            .is_folder = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)};
    if (!files->name)
        return FAIL_NO_MEMORY(error);
    memcpy(files->name, path, strlen(path) + 1);
    if (*path == '\0')
        return FAIL(error, LOCKDB_INVALID, "the database's name is empty; name a file");
    return files->is_folder ? open_folder(files, error) : open_one_file(files, error);
}

void files_close(struct files *files)
{
    for (uint32_t i = 0; i < files->count; i++) {
        close_file(&files->members[i]);
        free(files->members[i].path);
    }
    free(files->members);
    free(files->name);
}
