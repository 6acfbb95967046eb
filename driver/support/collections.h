/* Helpers for the arrays and maps of the library and the command line. */
#ifndef SHADERHONE_COLLECTIONS_H
#define SHADERHONE_COLLECTIONS_H

#include "passes/support/map.h"

#include <string.h>

typedef ARRAY(const char *) string_array;

/* Points `item` at each element of `owner->array`, whose length is `owner->num_array`. */
#define each_of(item, owner, array) \
    for (typeof(&*(owner)->array) item = (owner)->array; \
         item && item < (owner)->array + (owner)->num_##array; item++)

/* Adds `key` to a map that is used as a set. Returns true if it was absent. */
static inline bool string_set_add(struct map *set, const char *key)
{
    void **slot = map_get_slot(set, key, strlen(key));
    return !*slot && (*slot = set);
}

/* Returns the value of `key`, which starts as `value_size` zero bytes. */
static inline void *map_get_or_create(struct map *map, const void *key, size_t key_size, size_t value_size)
{
    void **slot = map_get_slot(map, key, key_size);
    return *slot ? *slot : (*slot = arena_alloc(map->arena, 1, value_size));
}

#endif
