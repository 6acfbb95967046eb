/* One arena holds everything that a job allocates, so a job can be abandoned at any point. */
#ifndef SHADERHONE_ARENA_H
#define SHADERHONE_ARENA_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

struct arena;

/* Returns null if out of memory. */
struct arena *arena_create(void);
void arena_destroy(struct arena *arena);

/* Returns an arena for temporary data, which arena_clear frees early. It supports only allocation, and is
 * destroyed with `parent`. */
struct arena *arena_create_scratch(struct arena *parent);
void arena_clear(struct arena *scratch);

/* Calls work(data). Returns null on success, or the message passed to arena_fail, which is valid until the
 * next failure. Calls may nest. */
const char *arena_try(struct arena *arena, void (*work)(void *data), void *data);
/* Jumps out of the innermost arena_try, or aborts if there is none. */
[[noreturn, gnu::format(printf, 2, 3)]]
void arena_fail(struct arena *arena, const char *format, ...);
/* Registers release(resource) to run in arena_destroy, in reverse order of registration. */
void arena_defer(struct arena *arena, void (*release)(void *resource), void *resource);

/* Returns zeroed memory. Calls arena_fail if out of memory. */
[[nodiscard, gnu::returns_nonnull]] void *arena_alloc(struct arena *arena, size_t count, size_t size);
#define arena_new(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))
/* Appends a zero byte to the copy, so this also copies strings. */
[[nodiscard, gnu::returns_nonnull]] void *arena_copy(struct arena *arena, const void *data, size_t size);

/* A dynamic array, empty when zero-initialized. Growing it moves the items. */
#define ARRAY(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }
#define array_push(arena, array, ...) \
    ((array)->items = arena_reserve(arena, (array)->items, &(array)->capacity, (array)->count + 1, \
                                    sizeof(typeof(*(array)->items))), \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)
/* `items` of an empty array may be null, and adding even 0 to null is undefined. */
#define array_end(array) ((array)->count ? (array)->items + (array)->count : (array)->items)
/* `item` points to each element in turn. */
#define array_each(item, array) \
    for (typeof((array)->items + 0) item = (array)->items; item && item < (array)->items + (array)->count; \
         item++)

/* Returns `items`, or a larger zero-padded copy if `*capacity` is less than `needed`. */
[[nodiscard, gnu::returns_nonnull]]
void *arena_reserve(struct arena *arena, void *items, size_t *capacity, size_t needed, size_t size);

#endif
