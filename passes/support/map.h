/* A hash table from byte strings to pointers, in an arena. It has no iteration, so no output can depend on
 * the order of addresses. */
#ifndef SHADERHONE_MAP_H
#define SHADERHONE_MAP_H

#include "passes/support/arena.h"

/* Initialize with `{.arena = arena}`. */
struct map {
    struct arena *arena;
    struct map_entry *entries;
    size_t count, capacity;
};

/* Returns the value for `key`, or null. */
void *map_get(const struct map *map, const void *key, size_t size);
/* Returns the address of the value for `key`, valid until the next call. Adds a copy of a new `key`. */
void **map_get_slot(struct map *map, const void *key, size_t size);

uint64_t hash_bytes(const void *bytes, size_t size);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

#endif
