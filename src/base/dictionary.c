#include "base/dictionary.h"

/* While the slots fit in a cache, few collisions matter most: each is a mispredicted branch. */
enum { FIRST_BITS = 6, CACHED_BITS = 14 };

static void place(struct dictionary *dictionary, uint32_t number)
{
    const char *text = dictionary_text(dictionary, number);
    const size_t length = dictionary_length(dictionary, number);
    struct dictionary_slot *slot = dictionary_home(dictionary, text, length);
    while (slot->successor)
        slot = dictionary_next(dictionary, slot);
    *slot = slot_for(text, length);
    slot->successor = number + 1;
}

static bool grow(struct dictionary *dictionary)
{
    const uint32_t bits = MAX(dictionary->bits + 1, FIRST_BITS);
    struct dictionary_slot *slots = allocate_zeroed((size_t)1 << bits, sizeof *slots);
    if (!slots)
        return false;
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->bits = bits;
    for (uint32_t number = 0; number < dictionary->count; number++)
        place(dictionary, number);
    return true;
}

uint32_t dictionary_add(struct dictionary *dictionary, const char *text, size_t length)
{
    const size_t slots_each = dictionary->bits < CACHED_BITS ? 8 : 2;
    if (((dictionary->count + 1) * slots_each > (size_t)1 << dictionary->bits &&
         !grow(dictionary)) ||
        !ARRAY_RESERVE(&dictionary->ends, 1) || !ARRAY_RESERVE(&dictionary->texts, length + 1))
        return NO_ENTRY;
    byte_array_append(&dictionary->texts, text, length);
    byte_array_append(&dictionary->texts, "", 1);
    dictionary->ends.items[dictionary->ends.count++] = dictionary->texts.count;
    place(dictionary, dictionary->count);
    return dictionary->count++;
}

void dictionary_seal(struct dictionary *dictionary)
{
    free(dictionary->slots);
    dictionary->slots = NULL;
}

void dictionary_clear(struct dictionary *dictionary)
{
    free(dictionary->slots);
    free(dictionary->texts.items);
    free(dictionary->ends.items);
    *dictionary = (struct dictionary){0};
}
