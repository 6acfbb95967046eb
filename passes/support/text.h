/* A string builder in an arena. */
#ifndef SHADERHONE_TEXT_H
#define SHADERHONE_TEXT_H

#include "passes/support/arena.h"

#include <stdarg.h>

/* Initialize with `{.arena = arena}`. */
struct text {
    struct arena *arena;
    char *bytes;
    size_t size, capacity;
};

void text_add_bytes(struct text *text, const void *bytes, size_t size);
void text_add(struct text *text, const char *string);
[[gnu::format(printf, 2, 3)]]
void text_printf(struct text *text, const char *format, ...);
[[gnu::format(printf, 2, 0)]]
void text_vprintf(struct text *text, const char *format, va_list arguments);
/* Appends the shortest decimal that parses as the finite `number`, with a point or an exponent. */
void text_add_float(struct text *text, float number);
/* Returns a zero-terminated string, never null. */
const char *text_get_string(const struct text *text);

[[gnu::format(printf, 2, 3)]]
const char *arena_printf(struct arena *arena, const char *format, ...);

#endif
