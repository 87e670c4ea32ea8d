/*
 * The dense encoding: a zlib stream of one varint for each code. Detours are given as the change
 * from the one before, which is small along a corridor and zero across a room.
 */
#include "base/memory.h"
#include "codec/encodings.h"

enum { DEAD = 0, UNREACHED = 1, FIRST_CHANGE = 2, MAX_VARINT_BYTES = 4 };

static void *zlib_allocate(void *context, uInt count, uInt size)
{
    (void)context;
    return allocate(count, size);
}

static size_t write_varints(const struct fresh_table *table, lockdb_code first, uint32_t size,
                            uint8_t *out)
{
    const struct detours detours = *table->detours;
    const uint64_t *dead = table->deadends->bits;
    uint8_t *at = out;
    uint32_t previous = 0;
    for (lockdb_code code = first; code < first + size;) {
        uint64_t unreached = detours.unreached[code / 64] >> code % 64;
        uint64_t reached = ~(dead[code / 64] >> code % 64 | unreached);
        uint64_t indirect = detours.indirect[code / 64] >> code % 64;
        /* With masks, since a maze would defeat any branch. DEAD and UNREACHED are 0 and 1. */
        for (const lockdb_code end = MIN((code | 63) + 1, first + size); code < end;
             code++, unreached >>= 1, reached >>= 1, indirect >>= 1) {
            const uint32_t is_reached = -(uint32_t)(reached & 1);
            const uint32_t detour = get_detour(&detours, code) & -(uint32_t)(indirect & 1);
            const uint32_t change = (detour - previous) & is_reached;
            uint32_t value =
                (2 * change ^ -(change >> 31)) + (FIRST_CHANGE & is_reached) + (unreached & 1);
            previous += change;
            for (; value >= 0x80; value >>= 7)
                *at++ = (uint8_t)(value | 0x80);
            *at++ = (uint8_t)value;
        }
    }
    return (size_t)(at - out);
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
    uint8_t plain[MAX_VARINT_BYTES * BLOCK_CODES];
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
