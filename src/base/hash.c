#include "base/hash.h"

#include "base/memory.h"

/* Few collisions matter more than few buckets: each costs a mispredicted branch. */
enum { FIRST_BITS = 8, BUCKETS_PER_RECORD = 4 };

static struct hashed **bucket_of(const struct hash_table *table, const struct hashed *name)
{
    return &table->buckets[hash_of(hashed_text(name), name->length) >> (64 - table->bits)];
}

static void link_in(struct hash_table *table, struct hashed *name)
{
    struct hashed **bucket = bucket_of(table, name);
    name->next = *bucket;
    *bucket = name;
}

static bool grow(struct hash_table *table)
{
    const struct hash_table old = *table;
    table->bits = MAX(old.bits + 1, FIRST_BITS);
    table->buckets = allocate_zeroed((size_t)1 << table->bits, sizeof(struct hashed *));
    if (!table->buckets) {
        *table = old;
        return false;
    }
    for (size_t bucket = 0; old.bits && bucket < (size_t)1 << old.bits; bucket++) {
        for (struct hashed *name = old.buckets[bucket], *next; name; name = next) {
            next = name->next;
            link_in(table, name);
        }
    }
    free(old.buckets);
    return true;
}

void *hash_add(struct hash_table *table, const char *name, size_t length, size_t offset)
{
    if ((table->count + 1) * BUCKETS_PER_RECORD > (size_t)1 << table->bits && !grow(table))
        return NULL;
    char *record = allocate_zeroed(1, offset + sizeof(struct hashed) + length + 1);
    if (!record)
        return NULL;
    struct hashed *hashed = (void *)(record + offset);
    *hashed = (struct hashed){.ends = ends_of(name, length), .length = length};
    memcpy(hashed + 1, name, length);
    link_in(table, hashed);
    table->count++;
    return record;
}

void hash_remove(struct hash_table *table, const struct hashed *name)
{
    struct hashed **link = bucket_of(table, name);
    while (*link != name)
        link = &(*link)->next;
    *link = name->next;
    table->count--;
}

void hash_free(struct hash_table *table)
{
    free(table->buckets);
    *table = (struct hash_table){0};
}
