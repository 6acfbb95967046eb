/* Identifiers and numbers in source text. */
#include "driver/backend/emit/code.h"

#include "passes/ir/reserved_names.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_NAME_LENGTH = 64 };

const char *code_make_identifier(struct arena *arena, const char *name)
{
    struct text text = {.arena = arena};
    if (!strncmp(name, "gl_", 3) || !strncmp(name, "GL_", 3))
        name += 3;
    for (bool needs_underscore = false; *name && text.size < MAX_NAME_LENGTH; name++) {
        if (!isalnum((unsigned char)*name)) {
            needs_underscore = text.size > 0 || *name == '_';
            continue;
        }
        if (needs_underscore || (!text.size && isdigit((unsigned char)*name)))
            text_add(&text, "_");
        text_add_bytes(&text, name, 1);
        needs_underscore = false;
    }
    /* A suffix would complete a reserved prefix. */
    const char *identifier = text_get_string(&text), *suffixed = arena_printf(arena, "%s_", identifier);
    bool is_reserved = classify_name(&(struct dialect){.api = API_GLES}, suffixed) == NAME_RESERVED;
    return is_reserved ? arena_printf(arena, "my%s", identifier) : identifier;
}

const char *code_split_semantic(struct arena *arena, const char *semantic, unsigned long *index)
{
    size_t length = strlen(semantic);
    while (length && isdigit((unsigned char)semantic[length - 1]))
        length--;
    *index = strtoul(semantic + length, nullptr, 10);
    return arena_copy(arena, semantic, length);
}

void code_print_number(struct text *text, const struct token *number, bool keep_suffix)
{
    char *digits_end;
    float value = strtof(number->text, &digits_end);
    const char *rest = digits_end + (*digits_end == 'f'), *end = number->text + number->length;
    bool is_single = number->text[strspn(number->text, "0123456789")] == '.' && (rest == end || *rest == '.');
    if (!is_single || rest > end) {
        text_add_bytes(text, number->text, number->length);
        return;
    }
    /* HLSL's splat of a literal, `0.5f.xxx`, is one token. */
    bool has_suffix = keep_suffix && *digits_end == 'f', needs_brackets = rest < end && !has_suffix;
    text_add(text, needs_brackets ? "(" : "");
    text_add_float(text, value);
    text_add(text, has_suffix ? "f" : needs_brackets ? ")" : "");
    text_add_bytes(text, rest, (size_t)(end - rest));
}

const char *code_find_hidden_builtin(struct arena *arena, const char *printed,
                                     bool (*is_hidden)(const void *data, const char *name), const void *data)
{
    for (const char *open = strchr(printed, '('); open; open = strchr(open + 1, '(')) {
        const char *start = open;
        while (start > printed && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
            start--;
        if (start == open || start == printed || start[-1] == '.' || *start == '_')
            continue;
        const char *name = arena_copy(arena, start, (size_t)(open - start));
        if (strcmp(name, "main") != 0 && is_hidden(data, name))
            return name;
    }
    return nullptr;
}
