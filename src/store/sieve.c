#include "store/sieve.h"

#include "base/hash.h"
#include "base/memory.h"
#include "store/id_scan.h"
#include "store/name_rows.h"

enum {
    SIEVE_BITS = 8 << 23, /* of ten million keys, 1 in 20 then passes for a file that lacks it */
    PROBES = 3,
    PAGE_IDS = 1024,
    BYTES_PER_LOOKUP = 1 << 16, /* listing this much of a file costs about as much as asking it */
};

/* Where the rows of a key begin. */
struct probes {
    uint32_t row[PROBES];
};

static struct probes probes_for(const struct sieve *sieve, const char *key, size_t length)
{
    struct probes probes;
    uint64_t hash = hash_of(key, length);
    for (size_t i = 0; i < PROBES; i++) {
        hash = mix_bits(hash);
        probes.row[i] = (uint32_t)((hash >> 32) * sieve->rows >> 32) * sieve->files;
    }
    return probes;
}

/* An id and all its prefixes have one key: their first digits, in lower case. */
static struct probes probes_for_id(const struct sieve *sieve, const char *digits)
{
    char key[MIN_PREFIX_DIGITS];
    for (size_t i = 0; i < sizeof key; i++)
        key[i] = (char)(digits[i] | 0x20);
    return probes_for(sieve, key, sizeof key);
}

static bool passes(const struct sieve *sieve, const struct probes *probes, uint32_t file)
{
    for (size_t i = 0; i < PROBES; i++) {
        if (!bits_has(sieve->bits, probes->row[i] + file))
            return false;
    }
    return true;
}

struct filling {
    const struct sieve *sieve;
    uint32_t file;
};

static void mark(const struct filling *filling, struct probes probes)
{
    for (size_t i = 0; i < PROBES; i++)
        bits_add(filling->sieve->bits, probes.row[i] + filling->file);
}

static void mark_name(void *context, const struct name_row *row)
{
    const struct filling *filling = context;
    mark(filling, probes_for(filling->sieve, row->name, row->length));
}

static lockdb_status mark_file(struct filling *filling, struct store *store)
{
    TRY(names_check(store, mark_name, filling, NULL));
    for (struct id_scan scan = {0};;) {
        struct set_id ids[PAGE_IDS];
        size_t count;
        TRY(id_scan_page(&scan, store, ids, PAGE_IDS, &count, NULL));
        if (count == 0)
            return LOCKDB_OK;
        for (size_t i = 0; i < count; i++)
            mark(filling, probes_for_id(filling->sieve, ids[i].text));
        id_scan_pass(&scan, &ids[count - 1]);
    }
}

void sieve_expect(struct sieve *sieve, struct files *files, size_t lookups)
{
    sieve->lookups += lookups;
    if (sieve->bits || files->count == 1 || sieve->lookups <= 2 ||
        sieve->lookups * files->count < files->bytes / BYTES_PER_LOOKUP)
        return;
    /* A key takes many bytes of its file, so a bit for each byte is plenty. */
    sieve->files = files->count;
    sieve->rows = (uint32_t)(MIN(files->bytes, SIEVE_BITS) / files->count + 1);
    sieve->bits = allocate_zeroed(bits_words(sieve->rows * sieve->files), sizeof *sieve->bits);
    for (uint32_t file = 0; sieve->bits && file < files->count; file++) {
        if (mark_file(&(struct filling){sieve, file}, files_store(files, file)) == LOCKDB_OK)
            continue;
        /* A file that cannot be listed is always asked, and can then say what is wrong with it. */
        for (uint32_t row = 0; row < sieve->rows; row++)
            bits_add(sieve->bits, row * sieve->files + file);
    }
}

uint32_t sieve_next(const struct sieve *sieve, const char *word, size_t length, uint32_t first)
{
    if (!sieve->bits)
        return first;
    const struct probes as_name = probes_for(sieve, word, length);
    const struct probes as_id = is_id_prefix(word, length) ? probes_for_id(sieve, word) : as_name;
    while (first < sieve->files && !passes(sieve, &as_name, first) && !passes(sieve, &as_id, first))
        first++;
    return first;
}
