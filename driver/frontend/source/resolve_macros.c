/* Writes the -D macros into resolved source text. */
#include "driver/frontend/source/resolver.h"

struct macro_usage *usage_get_macro(struct text_usage *usage, const struct token *name)
{
    void **slot = map_get_slot(&usage->macros, name->text, name->length);
    if (!*slot) {
        struct macro_usage *macro = *slot = arena_new(usage->macros.arena, struct macro_usage, 1);
        macro->name = arena_copy(usage->macros.arena, name->text, name->length);
    }
    return *slot;
}

const char *usage_record_token(struct text_usage *usage, const struct token *token)
{
    usage->pastes_tokens |= token_is(token, "##");
    usage->uses_line_macro |= token_is(token, "__LINE__") || token_is(token, "__FILE__");
    struct macro_usage *macro =
        token->kind == TOKEN_NAME ? map_get(&usage->macros, token->text, token->length) : nullptr;
    if (!macro)
        return nullptr;
    macro->is_used = true;
    return macro->alias;
}

size_t usage_add_header_name(struct text_usage *usage, struct macro_usage *macro, const char *header_name)
{
    for (size_t i = 0; i < macro->header_names.count; i++)
        if (!strcmp(macro->header_names.items[i], header_name))
            return i;
    array_push(usage->macros.arena, &macro->header_names, header_name);
    return macro->header_names.count - 1;
}

static token_array lex_option(struct arena *arena, const char *option)
{
    return lex_text(arena, convert_define_option(arena, option), false);
}

/* Returns an alias without consecutive underscores if compilers reserve `name`, or else null. */
static const char *make_alias(struct arena *arena, const char *name)
{
    if (strncmp(name, "GL_", 3) != 0 && !strstr(name, "__"))
        return nullptr;
    struct text alias = {.arena = arena};
    text_add(&alias, "SHADERHONE_");
    for (; *name; name++)
        text_printf(&alias, "%s%c", *name == '_' && alias.bytes[alias.size - 1] == '_' ? "0" : "", *name);
    return text_get_string(&alias);
}

void usage_add_options(struct text_usage *usage, const struct preprocess_options *options)
{
    struct arena *arena = usage->macros.arena;
    for (size_t i = 0; i < options->define_count; i++) {
        struct macro_usage *macro = usage_get_macro(usage, lex_option(arena, options->defines[i]).items);
        macro->is_option = true;
        macro->alias = make_alias(arena, macro->name);
    }
}

/* Prints the option's `tokens`, not its text, so that a line break or comment in it cannot affect later
 * lines. */
static void write_option(struct text *text, struct text_usage *usage, token_array tokens)
{
    const struct macro_usage *macro = usage_get_macro(usage, tokens.items);
    text_printf(text, "#undef %s\n#define ", macro->alias ? macro->alias : macro->name);
    array_each (token, &tokens) {
        const char *alias = usage_record_token(usage, token);
        if (alias)
            token_set_text(token, alias);
        text_add_token(text, token);
    }
    text_add(text, text->bytes[text->size - 1] == '\\' ? "/**/\n" : "\n");
}

void usage_write_options(struct text *text, struct text_usage *usage,
                         const struct preprocess_options *options)
{
    /* The body of one macro may use another, and ## may form any name. */
    size_t start = text->size;
    for (size_t written_count = 0, previous_count = SIZE_MAX; written_count != previous_count;) {
        previous_count = written_count;
        written_count = 0;
        text->size = start;
        for (size_t i = 0; i < options->define_count; i++) {
            token_array tokens = lex_option(text->arena, options->defines[i]);
            if (!usage->pastes_tokens && !usage_get_macro(usage, tokens.items)->is_used)
                continue;
            write_option(text, usage, tokens);
            written_count++;
        }
    }
}
