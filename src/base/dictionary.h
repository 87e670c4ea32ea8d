/* Numbers distinct texts from 0, in the order in which they are added: a hash table. */
#ifndef BASE_DICTIONARY_H
#define BASE_DICTIONARY_H

#include "base/bits.h"
#include "base/memory.h"

#define NO_ENTRY UINT32_MAX

struct dictionary_slot {
    uint64_t first, last; /* eight bytes from each end of a text: all of it, if it is an id */
    uint32_t length;
    uint32_t successor; /* its number plus one; 0 where the slot is free */
};

/* A zeroed one is empty. */
struct dictionary {
    struct dictionary_slot *slots;
    uint32_t bits; /* there are 2^bits slots, unless it is 0 */
    uint32_t count;
    struct byte_array texts; /* each with a terminator */
    ARRAY_OF(size_t) ends;
};

/* One to one, and every bit of the result depends on every bit of `value`: SplitMix64's step. */
static inline uint64_t mix_bits(uint64_t value)
{
    value += UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline struct dictionary_slot slot_for(const char *text, size_t length)
{
    if (length >= 8)
        return (struct dictionary_slot){load_little(text, 8), load_little(text + length - 8, 8),
                                        (uint32_t)length, 0};
    return (struct dictionary_slot){length ? load_short(text, length) : 0, 0, (uint32_t)length, 0};
}

/* Its high bits are the good ones. */
static inline uint64_t hash_of(const char *text, size_t length)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    const struct dictionary_slot ends = slot_for(text, length);
    uint64_t hash = ends.first * golden;
    for (size_t at = 8; at + 8 < length; at += 8)
        hash = (hash ^ hash >> 32 ^ load_little(text + at, 8)) * golden;
    return (hash ^ hash >> 32 ^ ends.last) * golden;
}

/* Good until the next addition. */
static inline const char *dictionary_text(const struct dictionary *dictionary, uint32_t number)
{
    return dictionary->texts.items + (number ? dictionary->ends.items[number - 1] : 0);
}

static inline size_t dictionary_length(const struct dictionary *dictionary, uint32_t number)
{
    return dictionary->ends.items[number] - (number ? dictionary->ends.items[number - 1] : 0) - 1;
}

/* Where a search begins. The dictionary must not be empty. */
static inline struct dictionary_slot *dictionary_home(const struct dictionary *dictionary,
                                                      const char *text, size_t length)
{
    return &dictionary->slots[hash_of(text, length) >> (64 - dictionary->bits)];
}

static inline struct dictionary_slot *dictionary_next(const struct dictionary *dictionary,
                                                      const struct dictionary_slot *slot)
{
    return &dictionary->slots[(size_t)(slot + 1 - dictionary->slots) &
                              (((size_t)1 << dictionary->bits) - 1)];
}

/* The text's number, or NO_ENTRY. */
static ALWAYS_INLINE uint32_t dictionary_find(const struct dictionary *dictionary, const char *text,
                                              size_t length)
{
    if (dictionary->count == 0)
        return NO_ENTRY;
    const struct dictionary_slot wanted = slot_for(text, length);
    const struct dictionary_slot *slot = dictionary_home(dictionary, text, length);
    while (slot->successor &&
           (slot->first != wanted.first || slot->last != wanted.last || slot->length != length ||
            (length > 16 &&
             memcmp(dictionary_text(dictionary, slot->successor - 1), text, length) != 0)))
        slot = dictionary_next(dictionary, slot);
    return slot->successor - 1;
}

/* For a text that is not there yet. NO_ENTRY if out of memory. */
uint32_t dictionary_add(struct dictionary *dictionary, const char *text, size_t length);

/* Finds the text, or else adds it. */
static ALWAYS_INLINE uint32_t dictionary_intern(struct dictionary *dictionary, const char *text,
                                                size_t length)
{
    const uint32_t number = dictionary_find(dictionary, text, length);
    return number != NO_ENTRY ? number : dictionary_add(dictionary, text, length);
}

/* Frees most of its memory. Until it is cleared, its texts can only be had by their numbers. */
void dictionary_seal(struct dictionary *dictionary);

/* Frees its memory, and leaves it empty. */
void dictionary_clear(struct dictionary *dictionary);

#endif
