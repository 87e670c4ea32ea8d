#include "store/files.h"

#include "base/memory.h"
#include "store/name_rows.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MAX_OPEN = 32, CACHE_KIB = 4096 /* for the pages of all the open files of a folder */ };

/* Goes round, passing over any file that is in the middle of a read. */
static void make_room(struct files *files)
{
    uint32_t open = 0;
    for (uint32_t i = 0; i < files->count; i++)
        open += files_store(files, i)->sql != NULL;
    for (uint32_t tried = 0; open >= MAX_OPEN && tried < files->count; tried++) {
        struct store_file *file = &files->members[files->next_to_close].file;
        files->next_to_close = (files->next_to_close + 1) % files->count;
        if (file->store.sql && file->store.read_depth == 0) {
            store_file_close(file);
            open--;
        }
    }
}

static lockdb_status open_in_folder(struct store *store, lockdb_error *error)
{
    struct member *member = (struct member *)store;
    char settings[32];
    snprintf(settings, sizeof settings, "PRAGMA cache_size = -%u",
             CACHE_KIB / MIN(member->files->count, MAX_OPEN));
    make_room(member->files);
    TRY(store_file_open(&member->file, LOCKDB_READ, error));
    return store_execute(store, settings, error);
}

/* The file is shown as `shown`, and found in `place`; each is then followed by `leaf`. */
static lockdb_status add_member(struct files *files, const char *shown, const char *place,
                                const char *leaf, lockdb_error *error)
{
    const size_t name_size = strlen(shown) + strlen(leaf) + 1;
    const size_t path_size = strlen(place) + strlen(leaf) + 1;
    char *texts = allocate(name_size + path_size, 1);
    if (!texts)
        return FAIL_NO_MEMORY(error);
    snprintf(texts, name_size, "%s%s", shown, leaf);
    snprintf(texts + name_size, path_size, "%s%s", place, leaf);
    files->members[files->count++] = (struct member){
        .file = {.store.name = texts, .path = texts + name_size, .options = &files->options},
        .files = files,
        .texts = texts};
    return LOCKDB_OK;
}

static lockdb_status open_one_file(struct files *files, lockdb_error *error)
{
    if (!(files->members = allocate(1, sizeof *files->members)))
        return FAIL_NO_MEMORY(error);
    TRY(add_member(files, "", *files->name == '/' ? "" : "./", files->name, error));
    return store_file_open(&files->members->file, files->mode, error);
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
    /* By its full path: files are opened again later, and the program may move meanwhile. */
    char place[PATH_MAX];
    struct dirent **entries;
    const int count = realpath(files->name, place)
                          ? scandir(place, &entries, is_database_name, compare_entries)
                          : -1;
    if (count < 0)
        return FAIL(error, LOCKDB_IO, "%s: cannot read the folder: %s; check its permissions",
                    show_bare(files->name).text, strerror(errno));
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
    for (struct member *each = files->members; each < files->members + files->count; each++) {
        struct stat facts;
        each->file.store.reopen = open_in_folder;
        TRY(names_look_for_table(&each->file.store, error)); /* which refuses a foreign file */
        files->has_names |= each->file.store.has_names;
        files->bytes += stat(each->file.path, &facts) == 0 ? (uint64_t)facts.st_size : 0;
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
        store_file_close(&files->members[i].file);
        free(files->members[i].texts);
    }
    free(files->members);
    free(files->name);
}
