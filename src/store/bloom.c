#include "store/database.h"

#include "base/utf8.h"

enum {
    BLOOM_BITS = 8 << 23, /* of ten million keys, 1 in 20 then passes for a file that lacks it */
    PROBES = 3,
    PAGE_IDS = 1024,
    BYTES_PER_LOOKUP = 1 << 16, /* listing this much of a file costs about as much as asking it */
};

/* Where the rows of a key begin. */
struct probes {
    uint32_t row[PROBES];
};

static struct probes probes_for(const struct bloom *bloom, const char *key, size_t length)
{
    struct probes probes;
    char normal[LOCKDB_NAME_SIZE];
    uint64_t hash =
        !is_ascii(key, length) && lockdb_name_check(key, length, normal, NULL) == LOCKDB_OK
            ? hash_of(normal, strlen(normal))
            : hash_of(key, length);
    for (size_t i = 0; i < PROBES; i++) {
        hash = mix_bits(hash);
        probes.row[i] = (1 + (uint32_t)((hash >> 32) * bloom->rows >> 32)) * bloom->files;
    }
    return probes;
}

/* An id and all its prefixes have one key: their first digits, in lower case. */
static struct probes probes_for_id(const struct bloom *bloom, const char *digits)
{
    char key[MIN_PREFIX_DIGITS];
    for (size_t i = 0; i < sizeof key; i++)
        key[i] = (char)(digits[i] | 0x20);
    return probes_for(bloom, key, sizeof key);
}

static bool passes(const struct bloom *bloom, const struct probes *probes, uint32_t file)
{
    for (size_t i = 0; i < PROBES; i++) {
        if (!bits_has(bloom->bits, probes->row[i] + file))
            return false;
    }
    return true;
}

struct filling {
    const struct bloom *bloom;
    uint32_t file;
};

static void add_key(const struct filling *filling, struct probes probes)
{
    for (size_t i = 0; i < PROBES; i++)
        bits_add(filling->bloom->bits, probes.row[i] + filling->file);
}

static void add_name(void *context, const struct name_row *row)
{
    const struct filling *filling = context;
    add_key(filling, probes_for(filling->bloom, row->name, row->length));
}

static lockdb_status add_file(struct filling *filling, struct store *store, lockdb_error *error)
{
    TRY(names_check(store, add_name, filling, error));
    for (struct id_scan scan = {0};;) {
        struct set_id ids[PAGE_IDS];
        size_t count;
        TRY(id_scan_page(&scan, store, ids, PAGE_IDS, &count, error));
        if (count == 0)
            return LOCKDB_OK;
        for (size_t i = 0; i < count; i++)
            add_key(filling, probes_for_id(filling->bloom, ids[i].text));
        id_scan_pass(&scan, &ids[count - 1]);
    }
}

void bloom_forget(struct bloom *bloom, const struct files *files, uint32_t file)
{
    if (!bloom->bits || bits_has(bloom->bits, file))
        bloom->unlisted_bytes += files->members[file].bytes;
    if (bloom->bits)
        bits_remove(bloom->bits, file);
}

lockdb_status bloom_expect(struct bloom *bloom, struct files *files, size_t lookups,
                           lockdb_error *error)
{
    bloom->lookups += lookups;
    if (files->count == 1 || bloom->unlisted_bytes == 0 || bloom->lookups <= 2 ||
        bloom->lookups * files->count < bloom->unlisted_bytes / BYTES_PER_LOOKUP)
        return LOCKDB_OK;
    if (!bloom->bits) { /* a key takes many bytes of its file, so a bit for each byte is plenty */
        bloom->files = files->count;
        bloom->rows = (uint32_t)(MIN(bloom->unlisted_bytes, BLOOM_BITS) / files->count + 1);
        bloom->bits =
            allocate_zeroed(bits_words((1 + bloom->rows) * bloom->files), sizeof(uint64_t));
    }
    for (uint32_t file = 0; bloom->bits && file < files->count; file++) {
        if (bits_has(bloom->bits, file))
            continue;
        /* A file that cannot be listed is always asked, and can then say what is wrong with it. */
        const lockdb_status status =
            add_file(&(struct filling){bloom, file}, files_store(files, file), error);
        if (status == LOCKDB_OK)
            bits_add(bloom->bits, file);
        else if (status == LOCKDB_BUSY || status == LOCKDB_STOPPED) /* one wait is enough */
            return status;
    }
    bloom->lookups = bloom->unlisted_bytes = 0;
    return LOCKDB_OK;
}

uint32_t bloom_next(const struct bloom *bloom, const char *word, size_t length, uint32_t first)
{
    if (!bloom->bits)
        return first;
    const struct probes as_name = probes_for(bloom, word, length);
    const struct probes as_id = is_id_prefix(word, length) ? probes_for_id(bloom, word) : as_name;
    while (first < bloom->files && bits_has(bloom->bits, first) &&
           !passes(bloom, &as_name, first) && !passes(bloom, &as_id, first))
        first++;
    return first;
}
