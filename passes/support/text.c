#include "passes/support/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *extend_text(struct text *text, size_t size)
{
    text->bytes = arena_reserve(text->arena, text->bytes, &text->capacity, text->size + size + 1, 1);
    text->size += size;
    text->bytes[text->size] = '\0';
    return text->bytes + text->size - size;
}

void text_add_bytes(struct text *text, const void *bytes, size_t size)
{
    if (size)
        memcpy(extend_text(text, size), bytes, size);
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    char buffer[256];
    va_list copy;
    va_copy(copy, arguments);
    int size = vsnprintf(buffer, sizeof buffer, format, arguments);
    if (size >= (int)sizeof buffer)
        vsnprintf(extend_text(text, (size_t)size), (size_t)size + 1, format, copy);
    else if (size > 0)
        text_add_bytes(text, buffer, (size_t)size);
    va_end(copy);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_add_float(struct text *text, float number)
{
    char digits[32];
    if (number == truncf(number) && fabsf(number) < 1e9f) {
        text_printf(text, "%.1f", number);
        return;
    }
    for (int precision = 1; precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtof(digits, nullptr) == number)
            break;
    }
    text_add(text, digits);
    if (!strpbrk(digits, ".e"))
        text_add(text, ".0");
}

const char *text_get_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    struct text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_get_string(&text);
}
