#include "passes/support/arena.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
/* One chunk per allocation lets AddressSanitizer detect overruns. */
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 120 << 10 };
#endif
enum { FIRST_CHUNK_SIZE = 2 << 10 };

struct arena_chunk {
    struct arena_chunk *next;
    alignas(max_align_t) char bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *next;
    void (*release)(void *resource);
    void *resource;
};

struct arena {
    struct arena *parent; /* of a scratch arena */
    struct arena_chunk *chunks;
    char *free;
    size_t free_size, chunk_size;
    struct arena_cleanup *cleanups;
    jmp_buf *handler;
    char failure[512];
};

struct arena *arena_create(void)
{
    return calloc(1, sizeof(struct arena));
}

void arena_clear(struct arena *scratch)
{
    for (struct arena_chunk *chunk = scratch->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    scratch->chunks = nullptr;
    scratch->free_size = scratch->chunk_size = 0;
}

static void clear_scratch(void *scratch)
{
    arena_clear(scratch);
}

struct arena *arena_create_scratch(struct arena *parent)
{
    struct arena *scratch = arena_new(parent, struct arena, 1);
    scratch->parent = parent;
    arena_defer(parent, clear_scratch, scratch);
    return scratch;
}

void arena_destroy(struct arena *arena)
{
    if (!arena)
        return;
    for (struct arena_cleanup *entry = arena->cleanups; entry; entry = entry->next)
        entry->release(entry->resource);
    arena_clear(arena);
    free(arena);
}

const char *arena_try(struct arena *arena, void (*work)(void *data), void *data)
{
    jmp_buf handler;
    jmp_buf *outer = arena->handler;
    if (setjmp(handler)) {
        arena->handler = outer;
        return arena->failure;
    }
    arena->handler = &handler;
    work(data);
    arena->handler = outer;
    return nullptr;
}

void arena_fail(struct arena *arena, const char *format, ...)
{
    /* An argument may point into arena->failure. */
    char message[sizeof arena->failure];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(arena->failure, message, sizeof message);
    if (!arena->handler)
        abort();
    longjmp(*arena->handler, 1);
}

void arena_defer(struct arena *arena, void (*release)(void *resource), void *resource)
{
    struct arena_cleanup *entry = arena_new(arena, struct arena_cleanup, 1);
    *entry = (struct arena_cleanup){arena->cleanups, release, resource};
    arena->cleanups = entry;
}

[[noreturn]] static void fail_allocation(struct arena *arena)
{
    arena_fail(arena->parent ? arena->parent : arena, "out of memory");
}

static char *add_chunk(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
        fail_allocation(arena);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2)
        fail_allocation(arena);
    if (bytes + 1 > CHUNK_SIZE / 4)
        return add_chunk(arena, bytes);
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (bytes >= arena->free_size) {
        /* Chunks start small, since a scratch arena may be cleared after a few allocations. */
        size_t new_size = 2 * (arena->chunk_size + bytes) + FIRST_CHUNK_SIZE;
        if (new_size > CHUNK_SIZE)
            new_size = CHUNK_SIZE;
        arena->free = add_chunk(arena, new_size);
        arena->free_size = arena->chunk_size = new_size;
    }
    arena->free += bytes;
    arena->free_size -= bytes;
    return arena->free - bytes;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size + 1, 1);
    return size ? memcpy(copy, data, size) : copy;
}

void *arena_reserve(struct arena *arena, void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    size_t new_size = MAX(needed, MAX(2 * *capacity, 4));
    void *copy = arena_alloc(arena, new_size, size);
    if (items)
        memcpy(copy, items, *capacity * size);
    *capacity = new_size;
    return copy;
}
