/*
 * The sparse encoding: the deadends, then the indirect codes with their detours, each list as a
 * count and the Rice-coded gaps between its members. Bits fill each byte from the lowest up.
 */
#include "base/kernel.h"
#include "codec/codec.h"

enum {
    COUNT_BITS = 14,
    MAX_BITS_AT_ONCE = 56, /* eight bytes hold them from any bit of the first on */
    GROUP = 4,             /* about as many gaps as fit in those */
};

/* The low bits that a gap keeps in binary: near the best choice for gaps of mean size / count. */
static uint32_t rice_parameter(uint32_t size, uint32_t count)
{
    return count ? highest_bit(size / count) : 0;
}

struct writer {
    uint8_t *out;
    uint64_t bits;
    uint32_t count; /* below 8 between calls */
};

static ALWAYS_INLINE void put(struct writer *writer, uint64_t value, uint32_t width)
{
    writer->bits |= value << writer->count;
    writer->count += width;
    store_little(writer->out, writer->bits, 8);
    writer->out += writer->count / 8;
    writer->bits >>= writer->count & ~7U;
    writer->count %= 8;
}

/* `zeros` zero bits, a one, and the low `width` bits of `value`. */
static ALWAYS_INLINE void put_split(struct writer *writer, uint32_t zeros, uint32_t value,
                                    uint32_t width)
{
    for (; zeros + 1 + width > MAX_BITS_AT_ONCE; zeros -= 16)
        put(writer, 0, 16);
    put(writer, ((uint64_t)(value & ((1U << width) - 1)) << 1 | 1) << zeros, zeros + 1 + width);
}

static ALWAYS_INLINE void put_gaps(struct writer *writer, const uint16_t *codes, uint32_t count,
                                   uint32_t k)
{
    uint32_t done = 0;
    uint32_t next = 0;
    while (done < count) {
        uint64_t bits = 0;
        uint32_t width = 0;
        /* The gaps of a group add up to less than its span, which bounds their zeros. */
        if (count - done < GROUP ||
            ((codes[done + GROUP - 1] - next) >> k) + GROUP * (k + 1) > MAX_BITS_AT_ONCE) {
            put_split(writer, (codes[done] - next) >> k, codes[done] - next, k);
            next = codes[done++] + 1U;
            continue;
        }
        for (uint32_t i = 0; i < GROUP; i++, next = codes[done++] + 1U) {
            const uint32_t gap = codes[done] - next;
            width += gap >> k;
            bits |= (uint64_t)((gap & ((1U << k) - 1)) << 1 | 1) << width;
            width += k + 1;
        }
        put(writer, bits, width);
    }
}

size_t rice_least_bytes(const struct fresh_table *table, lockdb_code first, uint32_t size)
{
    /* A detour takes a bit for its gap and three for itself. */
    const struct detours *detours = table->detours;
    size_t count = 0;
    for (size_t word = (first + 63) / 64; word < (first + size) / 64; word++)
        count += count_bits(detours->indirect[word] & ~detours->unreached[word]);
    return count * 4 / 8;
}

static ALWAYS_INLINE size_t put_lists(const struct fresh_table *table, lockdb_code first,
                                      uint32_t size, uint8_t *out)
{
    struct writer writer = {.out = out};
    uint16_t places[BLOCK_CODES + LIST_SLACK];
    const struct deadends *dead = table->deadends;
    uint32_t count = dead->listed ? dead->count : bits_list(dead->bits, first, size, places);
    uint32_t k = rice_parameter(size, count);
    put(&writer, count, COUNT_BITS);
    put_gaps(&writer, dead->listed ? dead->listed : places, count, k);

    count = bits_list(table->detours->indirect, first, size, places);
    k = rice_parameter(size, count);
    put(&writer, count, COUNT_BITS);
    for (uint32_t i = 0, next = 0; i < count; next = places[i++] + 1U) {
        put_split(&writer, (places[i] - next) >> k, places[i] - next, k);
        const uint32_t number = detour_of(table->detours, first + places[i]) + 1;
        put_split(&writer, highest_bit(number), number, highest_bit(number)); /* Elias gamma */
    }
    return (size_t)(writer.out - out) + (writer.count > 0);
}

/* Such processors also have BMI2, whose shifts by a variable amount are much quicker. */
FOR_AVX2 static size_t put_lists_avx2(const struct fresh_table *table, lockdb_code first,
                                      uint32_t size, uint8_t *out)
{
    return put_lists(table, first, size, out);
}

size_t rice_encode(const struct fresh_table *table, lockdb_code first, uint32_t size, uint8_t *out)
{
    return uses_avx2() ? put_lists_avx2(table, first, size, out)
                       : put_lists(table, first, size, out);
}

struct reader {
    const uint8_t *bytes;
    size_t length, loaded;
    uint64_t bits;
    uint32_t count; /* of those bits that come from the loaded bytes */
};

/* Makes MAX_BITS_AT_ONCE or more ready. Past the end they are zeros. */
static ALWAYS_INLINE void refill(struct reader *reader)
{
    const size_t at = reader->loaded;
    if (at + 8 <= reader->length)
        reader->bits |= load_little(reader->bytes + at, 8) << reader->count;
    else if (at < reader->length)
        reader->bits |= load_short(reader->bytes + at, reader->length - at) << reader->count;
    reader->loaded += (63 - reader->count) / 8;
    reader->count |= MAX_BITS_AT_ONCE;
}

static ALWAYS_INLINE uint32_t take(struct reader *reader, uint32_t width)
{
    const uint32_t value = (uint32_t)reader->bits & ((1U << width) - 1);
    reader->bits >>= width;
    reader->count -= width;
    return value;
}

/*
 * Counts zeros and passes the one that ends them, after which 40 bits are still ready. Gives up at
 * more than any block can have.
 */
static ALWAYS_INLINE uint32_t take_zeros(struct reader *reader)
{
    uint32_t zeros = 0;
    for (refill(reader); (uint16_t)reader->bits == 0; refill(reader)) {
        if ((zeros += 16) > BLOCK_CODES)
            return zeros;
        take(reader, 16);
    }
    const uint32_t more = lowest_bit(reader->bits);
    take(reader, more + 1);
    return zeros + more;
}

/* Moves `at` past the next gap of a list. False if that leads out of the block. */
static ALWAYS_INLINE bool take_gap(struct reader *reader, uint32_t k, uint32_t size, uint32_t *at)
{
    *at += take_zeros(reader) << k;
    *at += take(reader, k);
    return *at < size;
}

static ALWAYS_INLINE bool take_lists(struct reader *reader, struct decoded_block *block)
{
    const uint32_t size = block->size;
    const uint32_t dead = block->dead_count = take(reader, COUNT_BITS);
    if (dead > size)
        return false;
    for (uint32_t i = 0, at = 0, k = rice_parameter(size, dead); i < dead; i++) {
        if (!take_gap(reader, k, size, &at))
            return false;
        block->dead[i] = (uint16_t)at++;
    }

    const uint32_t count = block->indirect_count = take(reader, COUNT_BITS);
    if (count > size)
        return false;
    for (uint32_t i = 0, at = 0, passed = 0, k = rice_parameter(size, count); i < count; i++) {
        const bool is_inside = take_gap(reader, k, size, &at);
        const uint32_t width = take_zeros(reader);
        while (passed < dead && block->dead[passed] < at)
            passed++;
        if (!is_inside || width > highest_bit(MAX_CODES) ||
            (passed < dead && block->dead[passed] == at))
            return false;
        block->indirect[i] = (uint16_t)at++;
        block->detour[i] = (1U << width | take(reader, width)) - 1;
        if (block->detour[i] >= MAX_CODES)
            return false;
    }
    return true;
}

lockdb_status rice_decode(const uint8_t *payload, size_t length, struct decoded_block *block)
{
    struct reader reader = {payload, length, .loaded = 0};
    refill(&reader);
    const bool sound = take_lists(&reader, block) && reader.loaded - reader.count / 8 == length &&
                       reader.bits == 0;
    return sound ? LOCKDB_OK : LOCKDB_DAMAGED;
}
