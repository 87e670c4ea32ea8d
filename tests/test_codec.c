/* Blocks to bytes and back, and bytes that are wrong. */
#include "codec/codec.h"
#include "search/search.h"
#include "support/oracle.h"

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;
static const lockdb_code example[] = {201, 101, 102, 1212, 2002};

struct encoded {
    struct lock lock;
    struct record *record;
};

static struct encoded encode_with(enum kernel kernel, const struct puzzle *puzzle)
{
    struct encoded encoded;
    struct deadends deadends;
    const struct detours *detours;
    struct search *search = must(search_new(kernel));
    struct encoder *encoder = must(encoder_new());
    assert_ok(lock_init(&encoded.lock, &puzzle->set.lock, NULL));
    assert_ok(deadends_from(&deadends, &puzzle->set, NULL));
    deadends_identify(&deadends, &puzzle->set.lock);
    assert_ok(search_table(search, &puzzle->set.lock, &deadends, NULL, &detours, NULL));

    encoded.record =
        must(record_new(&(struct set_row){.info.lock = puzzle->set.lock}, puzzle->codes));
    memcpy(encoded.record->row.info.id, deadends.digest.id, LOCKDB_ID_SIZE);
    const struct fresh_table table = {&encoded.record->row.info, &deadends, detours};
    for (uint32_t block = 0; block < encoded.record->block_count; block++)
        assert_ok(encode_block(encoder, &table, block, &encoded.record->blocks[block], NULL));
    free(deadends.bits);
    encoder_free(encoder);
    search_free(search);
    return encoded;
}

static struct encoded encode(const struct puzzle *puzzle)
{
    enum kernel kernel;
    assert_ok(kernel_choose(&kernel, NULL));
    return encode_with(kernel, puzzle);
}

static lockdb_status decode(const struct encoded *encoded, uint32_t block, const struct blob *blob,
                            int32_t *detours)
{
    static struct decoded_block lists;
    TRY(decode_block(&encoded->record->row.info, block, blob, &lists, NULL));
    memset(detours, 0, lists.size * sizeof *detours);
    for (uint32_t i = 0; i < lists.dead_count; i++)
        detours[lists.dead[i]] = LOCKDB_DEADEND;
    for (uint32_t i = 0; i < lists.indirect_count; i++)
        detours[lists.indirect[i]] = lists.detour[i] ? (int32_t)lists.detour[i] : LOCKDB_UNREACHED;
    return LOCKDB_OK;
}

/* Returns the encoding of the first block. */
static uint8_t round_trip(struct puzzle puzzle)
{
    const struct encoded encoded = encode(&puzzle);
    int32_t detours[BLOCK_CODES] = {0};
    for (lockdb_code code = 0; code < puzzle.codes; code++) {
        if (code % BLOCK_CODES == 0)
            assert_ok(decode(&encoded, code / BLOCK_CODES,
                             &encoded.record->blocks[code / BLOCK_CODES], detours));
        const int32_t detour = detours[code % BLOCK_CODES];
        if (puzzle.entries[code] !=
            detour + (detour < 0 ? 0 : (int32_t)lock_free_distance(&encoded.lock, code)))
            fail_msg("code %u comes back wrong", code);
    }
    const uint8_t encoding = encoded.record->blocks[0].bytes[0];
    record_free(encoded.record);
    puzzle_free(&puzzle);
    return encoding;
}

TEST(round_trips)
{
    for (uint32_t percent = 0; percent <= 100; percent += 2)
        round_trip(puzzle_dense(standard, percent));
    for (int round = 0; round < 150; round++)
        round_trip(puzzle_dense(random_lock(70000), random_below(100)));
    round_trip(puzzle_snake(6));
}

TEST(a_cluster_then_a_gap_longer_than_a_word)
{
    lockdb_code deadends[1001] = {9999};
    for (lockdb_code i = 1; i < COUNT_OF(deadends); i++)
        deadends[i] = 5000 + i - 1;
    assert_int_equal(round_trip(puzzle_of(standard, deadends, COUNT_OF(deadends))), ENCODING_RICE);
}

TEST(each_kind_of_set_gets_its_encoding)
{
    assert_int_equal(round_trip(puzzle_random(standard, 500)), ENCODING_RICE);
    assert_int_equal(round_trip(puzzle_of(standard, (lockdb_code[]){0}, 1)), ENCODING_ZLIB);
    for (size_t maze = 0; maze < MAZES; maze++)
        assert_int_equal(round_trip(puzzle_maze(maze)), ENCODING_ZLIB);
}

static uint64_t stored_bytes(struct puzzle puzzle)
{
    struct record *record = encode(&puzzle).record;
    const uint64_t bytes = record_bytes(record);
    record_free(record);
    puzzle_free(&puzzle);
    return bytes;
}

/* The limits lie between what zlib makes of each with its search for matches, and without. */
TEST(zlib_looks_for_matches_only_where_a_wheel_repeats)
{
    lockdb_code deadends[BLOCK_CODES] = {0};
    for (size_t i = 1; i < 500; i++)
        deadends[i] = random_below(BLOCK_CODES);
    assert_in_range(stored_bytes(puzzle_of(standard, deadends, 500)), 400, 850);

    for (uint32_t stride = 10; stride <= 100; stride *= 10) {
        size_t count = 1; /* the start stays dead */
        for (lockdb_code low = 0; low < stride; low += 1 + random_below(4)) {
            for (lockdb_code code = low; code < BLOCK_CODES; code += stride)
                deadends[count++] = code;
        }
        assert_in_range(stored_bytes(puzzle_of(standard, deadends, count)), 10, 900);
    }
}

/* These bytes are format 1, whatever the processor and the kernel. */
TEST(the_example_has_fixed_bytes)
{
    static const uint8_t due[] = {0x02, 0x05, 0xc0, 0x32, 0x02, 0x50, 0x8c, 0xf2, 0xaf,
                                  0x38, 0x00, 0xa8, 0x0c, 0x0c, 0x05, 0xbc, 0xaa, 0xf6};
    struct puzzle puzzle = puzzle_of(standard, example, COUNT_OF(example));
    for (enum kernel kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        if (!kernel_runs_here(kernel))
            continue;
        struct record *record = encode_with(kernel, &puzzle).record;
        assert_string_equal(record->row.info.id, "67cf2e8fb930da9d");
        assert_int_equal(record->blocks[0].size, sizeof due);
        assert_memory_equal(record->blocks[0].bytes, due, sizeof due);
        record_free(record);
    }
    puzzle_free(&puzzle);
}

TEST(a_block_answers_only_for_its_own_place)
{
    int32_t detours[BLOCK_CODES];
    struct puzzle puzzle = puzzle_random((lockdb_lock){5, 10, 0}, 500);
    const struct encoded encoded = encode(&puzzle);
    const struct blob *blob = &encoded.record->blocks[3];
    lockdb_info *set = &encoded.record->row.info;
    assert_ok(decode(&encoded, 3, blob, detours));
    assert_int_equal(decode(&encoded, 4, blob, detours), LOCKDB_DAMAGED);
    set->lock.start = 1;
    assert_int_equal(decode(&encoded, 3, blob, detours), LOCKDB_DAMAGED);
    set->lock.start = 0;
    set->id[15] ^= 1;
    assert_int_equal(decode(&encoded, 3, blob, detours), LOCKDB_DAMAGED);
    record_free(encoded.record);
    puzzle_free(&puzzle);
}

/* Gives the first `length` bytes a good checksum, so that the decoder itself has to object. */
static lockdb_status decode_resealed(const struct encoded *encoded, const uint8_t *bytes,
                                     size_t length)
{
    int32_t detours[BLOCK_CODES];
    const struct blob blob = {must(malloc(length + CHECKSUM_BYTES)), length + CHECKSUM_BYTES};
    memcpy(blob.bytes, bytes, length);
    store_little(blob.bytes + length, block_checksum(&encoded->record->row.info, 0, bytes, length),
                 CHECKSUM_BYTES);
    const lockdb_status status = decode(encoded, 0, &blob, detours);
    free(blob.bytes);
    return status;
}

static void check_damage(struct puzzle puzzle)
{
    int32_t detours[BLOCK_CODES];
    const struct encoded encoded = encode(&puzzle);
    const struct blob *blob = &encoded.record->blocks[0];
    for (size_t bit = 0; bit < 8 * blob->size; bit++) {
        blob->bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_equal(decode(&encoded, 0, blob, detours), LOCKDB_DAMAGED);
        blob->bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    const size_t whole = blob->size - CHECKSUM_BYTES;
    for (size_t length = 0; length <= whole + 2; length++)
        assert_int_equal(decode_resealed(&encoded, blob->bytes, length),
                         length == whole ? LOCKDB_OK : LOCKDB_DAMAGED);
    blob->bytes[whole - 1] ^= 0x80; /* in both samples, this bit only pads */
    assert_int_equal(decode_resealed(&encoded, blob->bytes, whole), LOCKDB_DAMAGED);
    blob->bytes[0] = 3;
    assert_int_equal(decode_resealed(&encoded, blob->bytes, whole), LOCKDB_NEWER);
    record_free(encoded.record);
    puzzle_free(&puzzle);
}

TEST(flipped_cut_and_padded_blocks_are_refused)
{
    check_damage(puzzle_random(standard, 500));
    check_damage(puzzle_of(standard, (lockdb_code[]){0}, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_trips),
        cmocka_unit_test(a_cluster_then_a_gap_longer_than_a_word),
        cmocka_unit_test(each_kind_of_set_gets_its_encoding),
        cmocka_unit_test(zlib_looks_for_matches_only_where_a_wheel_repeats),
        cmocka_unit_test(the_example_has_fixed_bytes),
        cmocka_unit_test(a_block_answers_only_for_its_own_place),
        cmocka_unit_test(flipped_cut_and_padded_blocks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
