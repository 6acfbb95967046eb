#include "passes/support/map.h"

#include <string.h>

struct map_entry {
    const void *key;
    uint32_t size, hash;
    void *value;
};

uint64_t hash_bytes(const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t hash = size, word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *next++;
    return hash_mix(hash_mix(hash, word), 0);
}

static struct map_entry *find_entry(const struct map *map, const void *key, size_t size, uint32_t hash)
{
    for (size_t index = hash;; index++) {
        struct map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->size == size && !memcmp(entry->key, key, size)))
            return entry;
    }
}

void *map_get(const struct map *map, const void *key, size_t size)
{
    return map->count ? find_entry(map, key, size, (uint32_t)hash_bytes(key, size))->value : nullptr;
}

static void grow_map(struct map *map)
{
    struct map old = *map;
    map->capacity = MAX(2 * old.capacity, 16);
    map->entries = arena_new(map->arena, struct map_entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key, old.entries[i].size, old.entries[i].hash) = old.entries[i];
}

void **map_get_slot(struct map *map, const void *key, size_t size)
{
    if (2 * map->count >= map->capacity)
        grow_map(map);
    uint32_t hash = (uint32_t)hash_bytes(key, size);
    struct map_entry *entry = find_entry(map, key, size, hash);
    if (!entry->key) {
        *entry = (struct map_entry){arena_copy(map->arena, key, size), (uint32_t)size, hash, nullptr};
        map->count++;
    }
    return &entry->value;
}
