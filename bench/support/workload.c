#include "support/workload.h"

#include "base/bits.h"
#include "lock/lock.h"
#include "support/measure.h"

#include <sys/stat.h>

uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 752;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((state >> 32) * limit >> 32);
}

void random_deadends(uint32_t codes, lockdb_code *deadends, size_t count)
{
    uint64_t *taken = must_allocate(bits_words(codes), sizeof *taken);
    for (size_t i = 0; i < count;) {
        deadends[i] = 1 + random_below(codes - 1);
        if (!bits_has(taken, deadends[i]))
            bits_add(taken, deadends[i++]);
    }
    free(taken);
}

static FILE *begin_file(const char *path, uint32_t wheels, struct lock *lock)
{
    CHECK(lock_init(lock, &(lockdb_lock){wheels, 10, 0}, NULL) == LOCKDB_OK);
    FILE *file = fopen(path, "w");
    CHECK(file != NULL);
    return file;
}

void write_sets(const char *path, uint32_t wheels, size_t sets, size_t deadends, bool as_objects)
{
    struct lock lock;
    FILE *file = begin_file(path, wheels, &lock);
    const size_t stride = wheels + 3;
    lockdb_code *codes = must_allocate(deadends, sizeof *codes);
    char *list = must_allocate(deadends, stride);
    memset(list, '"', deadends * stride);
    for (size_t set = 0; set < sets; set++) {
        random_deadends(lock.codes, codes, deadends);
        for (size_t i = 0; i < deadends; i++) {
            list[i * stride] = i == 0 ? '[' : ',';
            code_write(&(lockdb_lock){wheels, 10, 0}, codes[i], list + i * stride + 2);
        }
        fputs(as_objects ? "{\"deadends\":" : "", file);
        fwrite(list, stride, deadends, file);
        fputs(as_objects ? "],\"target\":\"0202\"}\n" : "]\n", file);
    }
    CHECK(fclose(file) == 0);
    free(list);
    free(codes);
}

void write_targets(const char *path, uint32_t wheels, size_t count)
{
    struct lock lock;
    FILE *file = begin_file(path, wheels, &lock);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%s\n", code_text(&lock.spec, random_below(lock.codes)).text);
    CHECK(fclose(file) == 0);
}

void read_id(const char *path, size_t line, char id[LOCKDB_ID_SIZE])
{
    FILE *file = fopen(path, "r");
    CHECK(file && fseek(file, (long)(line * LOCKDB_ID_SIZE), SEEK_SET) == 0 &&
          fgets(id, LOCKDB_ID_SIZE, file));
    fclose(file);
}

void check_same_answers(const char *id, const char *wheels, const char *row, const char *targets)
{
    run_once(WORDS("lockdb", "query", id), targets, "ours");
    run_once(WORDS("obvious", "query", "obvious.db", wheels, row), targets, "theirs");
    CHECK(file_bytes("ours") > 0);
    run_once(WORDS("cmp", "ours", "theirs"), NULL, NULL);
}

void write_random_pairs(const char *listed, size_t sets, size_t pairs)
{
    char(*ids)[LOCKDB_ID_SIZE] = must_allocate(sets, sizeof *ids);
    FILE *file = fopen(listed, "r");
    CHECK(file && fread(ids, sizeof *ids, sets, file) == sets && fclose(file) == 0);
    CHECK((file = fopen("pairs", "w")) != NULL);
    for (size_t i = 0; i < pairs; i++)
        fprintf(file, "%.16s %04u\n", ids[random_below((uint32_t)sets)], random_below(10000));
    CHECK(fclose(file) == 0);
    free(ids);
}

double file_bytes(const char *path)
{
    struct stat facts;
    CHECK(stat(path, &facts) == 0);
    return (double)facts.st_size;
}
