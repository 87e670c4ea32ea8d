#include "lock/digest.h"

#include <nettle/version.h>
#include <stdio.h>

static const lockdb_lock standard = LOCKDB_STANDARD_LOCK;

void digest_begin(struct digester *digester, const lockdb_lock *lock)
{
    digester->lock = *lock;
    sha256_init(&digester->hash);
    if (is_same_lock(lock, &standard))
        return;
    char line[64];
    const int length = snprintf(line, sizeof line, "wheels=%u slots=%u start=%s\n", lock->wheels,
                                lock->slots, code_text(lock, lock->start).text);
    sha256_update(&digester->hash, (size_t)length, (const uint8_t *)line);
}

static ALWAYS_INLINE void write_lines(lockdb_lock lock, lockdb_code first,
                                      const uint16_t *restrict places, size_t count,
                                      char *restrict text)
{
    for (size_t i = 0; i < count; i++)
        code_write(&lock, first + places[i], text + i * (lock.wheels + 1));
}

void digest_add(struct digester *digester, lockdb_code first, const uint16_t *places, size_t count)
{
    enum { LINES = 512 };
    char text[LINES * LOCKDB_CODE_SIZE];
    const lockdb_lock lock = digester->lock;
    memset(text, '\n', MIN(count, LINES) * (lock.wheels + 1));
    for (size_t done = 0; done < count; done += LINES) {
        const size_t lines = MIN(count - done, LINES);
        /* Constants unroll the loop over the wheels. */
        if (lock.wheels == standard.wheels && lock.slots == standard.slots)
            write_lines(standard, first, places + done, lines, text);
        else
            write_lines(lock, first, places + done, lines, text);
        sha256_update(&digester->hash, lines * (lock.wheels + 1), (const uint8_t *)text);
    }
}

struct digest digest_end(struct digester *digester)
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&digester->hash, bytes);
#else
    sha256_digest(&digester->hash, sizeof bytes, bytes);
#endif
    struct digest digest = {0};
    for (size_t i = 0; i < ID_DIGITS; i++)
        digest.id[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    memcpy(digest.tail, bytes + ID_DIGITS / 2, sizeof digest.tail);
    return digest;
}

bool is_id_prefix(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (name[i] == '\0' || !strchr("0123456789abcdefABCDEF", name[i]))
            return false;
    }
    return length >= MIN_PREFIX_DIGITS && length <= ID_DIGITS;
}
