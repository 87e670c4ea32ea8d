/*
 * The obvious program: a queue BFS, compress() of the int16 array, and one transaction.
 *
 *     obvious build DB WHEELS < one bracketed list a line     prints each set's row number
 *     obvious query DB WHEELS ROW < targets                   fgets, array lookup, printf
 *
 * It neither checks its input nor hashes its sets, both of which lockdb has to do.
 */
#include "baseline/queue_bfs.h"
#include "support/check.h"

#include <sqlite3.h>
#include <string.h>
#include <zlib.h>

static size_t parse(const char *line, uint32_t *deadends)
{
    size_t count = 0;
    for (; *line; line++) {
        if (*line < '0' || *line > '9')
            continue;
        uint32_t code = 0;
        for (; line[1] && *line >= '0' && *line <= '9'; line++)
            code = 10 * code + (uint32_t)(*line - '0');
        deadends[count++] = code;
    }
    return count;
}

static void build(sqlite3 *db, uint32_t codes, int16_t *distance)
{
    const uLong bytes = codes * sizeof *distance;
    uint32_t *deadends = must_allocate(codes, sizeof *deadends);
    uint32_t *queue = must_allocate(codes, sizeof *queue);
    uint8_t *packed = must_allocate(compressBound(bytes), 1);
    sqlite3_stmt *insert;
    CHECK(sqlite3_exec(db, "BEGIN; CREATE TABLE tables (data BLOB)", NULL, NULL, NULL) ==
          SQLITE_OK);
    CHECK(sqlite3_prepare_v2(db, "INSERT INTO tables VALUES (?)", -1, &insert, NULL) == SQLITE_OK);
    queue_bfs_init();

    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        const size_t count = parse(line, deadends);
        if (codes == CODES)
            queue_bfs(deadends, count, NO_TARGET, distance);
        else
            queue_bfs_large(codes, deadends, count, distance, queue);
        uLongf length = compressBound(bytes);
        CHECK(compress(packed, &length, (const uint8_t *)distance, bytes) == Z_OK);
        sqlite3_bind_blob(insert, 1, packed, (int)length, SQLITE_STATIC);
        CHECK(sqlite3_step(insert) == SQLITE_DONE);
        sqlite3_reset(insert);
        printf("%lld\n", sqlite3_last_insert_rowid(db));
    }
    sqlite3_finalize(insert);
    CHECK(sqlite3_exec(db, "COMMIT", NULL, NULL, NULL) == SQLITE_OK);
    free(line);
    free(packed);
    free(queue);
    free(deadends);
}

static void query(sqlite3 *db, uint32_t codes, int16_t *distance, const char *row)
{
    sqlite3_stmt *select;
    CHECK(sqlite3_prepare_v2(db, "SELECT data FROM tables WHERE rowid = ?", -1, &select, NULL) ==
          SQLITE_OK);
    sqlite3_bind_text(select, 1, row, -1, SQLITE_STATIC);
    CHECK(sqlite3_step(select) == SQLITE_ROW);
    uLongf bytes = codes * sizeof *distance;
    const uint8_t *packed = sqlite3_column_blob(select, 0);
    CHECK(uncompress((uint8_t *)distance, &bytes, packed, (uLong)sqlite3_column_bytes(select, 0)) ==
          Z_OK);
    sqlite3_finalize(select);

    for (char line[64]; fgets(line, sizeof line, stdin);) {
        const int found = distance[strtoul(line, NULL, 10)];
        printf("%d\n", found < 0 ? -1 : found);
    }
}

int main(int argc, char **argv)
{
    CHECK(argc == 4 || argc == 5);
    uint32_t codes = 1;
    for (unsigned long wheels = strtoul(argv[3], NULL, 10); wheels > 0; wheels--)
        codes *= 10;
    int16_t *distance = must_allocate(codes, sizeof *distance);
    sqlite3 *db;
    CHECK(sqlite3_open(argv[2], &db) == SQLITE_OK);
    if (strcmp(argv[1], "build") == 0)
        build(db, codes, distance);
    else
        query(db, codes, distance, argv[4]);
    sqlite3_close(db);
    free(distance);
    return 0;
}
