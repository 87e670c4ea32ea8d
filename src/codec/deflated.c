/*
 * The dense encoding: a zlib stream of one varint for each code. Detours are given as the change
 * from the one before, which is small along a corridor and zero across a room.
 */
#include "base/memory.h"
#include "codec/codec.h"

enum { DEAD = 0, UNREACHED = 1, FIRST_CHANGE = 2, MAX_VARINT_BYTES = 4 };

static void *zlib_allocate(void *context, uInt count, uInt size)
{
    (void)context;
    return allocate(count, size);
}

#define EVERY_BYTE (UINT64_MAX / 0xff)

/* The detours of the codes from `first` on, which is a multiple of 8. Unreached ones get any. */
static void list_detours(const struct detours table, lockdb_code first, uint32_t size,
                         uint32_t *restrict detours)
{
    uint8_t is_indirect[BLOCK_CODES];
    for (size_t i = 0; i < size; i += 8) { /* eight bits become eight bytes */
        const uint64_t bits = (uint8_t)(table.indirect[(first + i) / 64] >> (first + i) % 64);
        const uint64_t apart = bits * EVERY_BYTE & UINT64_C(0x8040201008040201);
        store_little(is_indirect + i, (apart + 0x7f * EVERY_BYTE) >> 7 & EVERY_BYTE, 8);
    }
    for (size_t i = 0; i < size; i++)
        detours[i] = get_detour(&table, first + i) & -(uint32_t)is_indirect[i];
}

static uint32_t list_routeless(const struct fresh_table *table, lockdb_code first, uint32_t size,
                               uint16_t *places)
{
    uint64_t words[BLOCK_CODES / 64 + 2];
    for (size_t word = first / 64; word < bits_words(first + size); word++)
        words[word - first / 64] = table->deadends->bits[word] | table->detours->unreached[word];
    return bits_list(words, first % 64, size, places);
}

static inline uint32_t number_for_change(const uint32_t detours[2])
{
    const uint32_t change = detours[1] - detours[0];
    return FIRST_CHANGE + (2 * change ^ -(change >> 31));
}

/* Copies the first bytes of the varints, and puts the rest after the few that go on. */
static size_t join_varints(const uint8_t *firsts, const uint32_t *detours, size_t size,
                           uint8_t *out)
{
    uint8_t *at = out;
    for (size_t done = 0; done < size;) {
        const uint64_t eight = load_little(firsts + done, 8);
        const uint64_t going_on = eight & 0x80 * EVERY_BYTE;
        const size_t count = going_on ? lowest_bit(going_on) / 8 + 1 : MIN(size - done, 8);
        store_little(at, eight, 8);
        at += count;
        done += count;
        for (uint32_t rest = going_on ? number_for_change(detours + done - 1) >> 7 : 0; rest > 0;
             rest >>= 7)
            *at++ = (uint8_t)(rest | (uint32_t)(rest >= 0x80) << 7);
    }
    return (size_t)(at - out);
}

/* In passes that compilers can vectorise, since a maze would defeat a branch for each code. */
static size_t write_varints(const struct fresh_table *table, lockdb_code first, uint32_t size,
                            uint8_t *out)
{
    uint32_t detours[1 + BLOCK_CODES];
    detours[0] = 0;
    list_detours(*table->detours, first, size, detours + 1);
    uint16_t routeless[BLOCK_CODES + LIST_SLACK];
    const uint32_t count = list_routeless(table, first, size, routeless);
    for (uint32_t i = 0; i < count; i++) /* these leave the detour as it was */
        detours[1 + routeless[i]] = detours[routeless[i]];

    uint8_t firsts[BLOCK_CODES + 8];
    for (size_t i = 0; i < size; i++) {
        const int32_t number = (int32_t)number_for_change(detours + i);
        firsts[i] = (uint8_t)(number | (number >= 0x80 ? 0x80 : 0));
    }
    memset(firsts + size, 0, 8);
    for (uint32_t i = 0; i < count; i++)
        firsts[routeless[i]] =
            bits_has(table->deadends->bits, first + routeless[i]) ? DEAD : UNREACHED;
    return join_varints(firsts, detours, size, out);
}

/* How many bytes differ from the one `stride` before. The first `stride` all count. */
static size_t count_differing(const uint8_t *bytes, size_t length, size_t stride)
{
    enum { RUN = 128 }; /* a byte can count so many, which lets compilers count 16 at once */
    size_t count = stride;
    for (size_t at = stride; at + RUN <= length; at += RUN) {
        uint8_t in_run = 0;
        for (size_t i = at; i < at + RUN; i++)
            in_run = (uint8_t)(in_run + (bytes[i] != bytes[i - stride]));
        count += in_run;
    }
    return count;
}

/*
 * Walls and rooms repeat when a wheel is turned. Without such repeats, zlib's search for matches
 * finds only chance ones, which cost time and more bits than they save.
 */
static int choose_strategy(const uint8_t *plain, size_t length, uint32_t slots)
{
    /* No block is empty, but gcc at -O1 cannot tell, and would warn of unwritten bytes. */
    const size_t runs = length > 0 ? count_differing(plain, length, 1) : 0;
    for (size_t stride = slots; stride < length; stride *= slots) {
        if (4 * count_differing(plain, length, stride) < 3 * runs)
            return Z_DEFAULT_STRATEGY;
    }
    return Z_RLE;
}

size_t deflated_encode(z_stream *stream, const struct fresh_table *table, lockdb_code first,
                       uint32_t size, uint8_t *out)
{
    uint8_t plain[MAX_VARINT_BYTES * BLOCK_CODES + 8];
    const size_t length = write_varints(table, first, size, plain);
    const int strategy = choose_strategy(plain, length, table->set->lock.slots);
    stream->zalloc = zlib_allocate;
    stream->next_out = out;
    stream->avail_out = MAX_BLOCK_BYTES;
    if ((stream->state ? deflateReset(stream) : deflateInit(stream, Z_BEST_SPEED)) != Z_OK ||
        deflateParams(stream, Z_BEST_SPEED, strategy) != Z_OK)
        return 0;
    stream->next_in = plain;
    stream->avail_in = (uInt)length;
    const int result = deflate(stream, Z_FINISH);
    stream->next_in = NULL;
    return result == Z_STREAM_END ? stream->total_out : 0;
}

static bool apply_varints(const uint8_t *at, const uint8_t *end, struct decoded_block *block)
{
    int32_t detour = 0;
    uint32_t dead = 0;
    uint32_t indirect = 0;
    for (uint32_t i = 0; i < block->size; i++) {
        int32_t value = 0;
        for (uint32_t bytes = 0, more = 1; more; more = *at++ & 0x80) {
            if (at == end || bytes == MAX_VARINT_BYTES)
                return false;
            value |= (*at & 0x7f) << 7 * bytes++;
        }
        const int32_t change = MAX(value - FIRST_CHANGE, 0);
        detour += change / 2 ^ -(change % 2);
        if (detour < 0 || detour >= MAX_CODES)
            return false;
        /* Both lists are written to, and grow or not: a maze would defeat any branch. */
        block->dead[dead] = block->indirect[indirect] = (uint16_t)i;
        block->detour[indirect] = value == UNREACHED ? 0 : (uint32_t)detour;
        dead += value == DEAD;
        indirect += (value == UNREACHED) | ((value != DEAD) & (detour > 0));
    }
    block->dead_count = dead;
    block->indirect_count = indirect;
    return at == end;
}

lockdb_status deflated_decode(const uint8_t *payload, size_t length, struct decoded_block *block)
{
    uint8_t plain[MAX_VARINT_BYTES * BLOCK_CODES];
    uLongf inflated = sizeof plain;
    uLong used = length;
    const int result = uncompress2(plain, &inflated, payload, &used);
    if (result == Z_MEM_ERROR)
        return LOCKDB_NO_MEMORY;
    /* zlib itself accepts trailing junk and short output. */
    const bool sound =
        result == Z_OK && used == length && apply_varints(plain, plain + inflated, block);
    return sound ? LOCKDB_OK : LOCKDB_DAMAGED;
}
