/* Prints the source's declarations from their tokens, each under the condition in which it exists. */
#include "driver/backend/emit/lookup.h"
#include "driver/backend/glsl/assemble.h"
#include "driver/frontend/glsl/shader.h"

struct declaration_line {
    const char *text;
    variant_set variants;
    struct declaration_line *next_duplicate; /* the next line with the same text */
};

typedef ARRAY(struct declaration_line) line_array;

struct declaration_writer {
    struct arena *arena;
    const struct lowered *lowered;
    struct map removed;
    const struct token *code;
};

static void print_tokens(struct text *text, const struct token *first, const struct token *end)
{
    for (const struct token *token = first; token < end; token++) {
        struct token spaced = *token;
        spaced.follows_space |= token > first && token_is_in(token - 1, ", ) ]") && token->symbol;
        if (token->kind != TOKEN_DIRECTIVE)
            text_add_token(text, &spaced);
    }
}

static bool is_removed(const struct declaration_writer *writer, const struct token *block,
                       const struct token *name)
{
    const char *key = name->symbol->name;
    return writer->removed.count &&
           name_set_has(&writer->removed,
                        block ? arena_printf(writer->arena, "%s.%s", block->symbol->name, key) : key);
}

/* Returns the number of declarators that are not removed. */
static size_t print_declarators(const struct declaration_writer *writer, struct text *text,
                                const struct glsl_item *item, const struct glsl_item *owner)
{
    size_t count = 0;
    array_each (declarator, &item->declarators) {
        if (owner ? owner->is_block && is_removed(writer, owner->tag, declarator->name)
                  : is_removed(writer, nullptr, declarator->name))
            continue;
        text_add(text, count++ ? ", " : " ");
        print_tokens(text, declarator->name, declarator->end);
    }
    return count;
}

static const char *print_item(const struct declaration_writer *writer, const struct glsl_item *item,
                              const struct glsl_item *owner);

/* Returns false for a struct or block whose members are all removed. */
static bool print_type(const struct declaration_writer *writer, struct text *text,
                       const struct glsl_item *item, const struct token *first)
{
    if (!item->members.count) {
        print_tokens(text, first, item->type_end);
        return true;
    }
    print_tokens(text, first, item->members.items->first - 1);
    text_add(text, "\n{\n");
    bool has_members = false;
    array_each (member, &item->members) {
        const char *line = print_item(writer, member, item);
        if (line)
            text_printf(text, "    %s\n", line);
        has_members |= line != nullptr;
    }
    print_tokens(text, MIN(item->members.items[item->members.count - 1].end, item->type_end), item->type_end);
    return has_members;
}

static const char *print_struct_definition(const struct declaration_writer *writer,
                                           const struct glsl_item *item)
{
    struct glsl_item definition = *item;
    definition.type_end = token_find_closing(item->tag + 1) + 1;
    struct text text = {.arena = writer->arena};
    print_type(writer, &text, &definition, item->type);
    text_add(&text, ";");
    return text_get_string(&text);
}

/* Returns the text of `item`, a member of `owner` unless that is null; or null if all of it is removed. */
static const char *print_item(const struct declaration_writer *writer, const struct glsl_item *item,
                              const struct glsl_item *owner)
{
    struct text text = {.arena = writer->arena};
    if (item->kind == ITEM_DIRECTIVE) {
        /* The includes are resolved, and no GL driver supports this extension. */
        bool is_for_includes =
            strstr(item->first->text, "GL_GOOGLE_") && writer->lowered->dialect.api != API_VULKAN;
        return is_for_includes || owner ? nullptr : item->first->text;
    }
    if (item->kind == ITEM_PRECISION) {
        print_tokens(&text, item->first, item->end);
        return text_get_string(&text);
    }
    if ((item->is_block && is_removed(writer, nullptr, item->tag)) ||
        !print_type(writer, &text, item, item->first))
        return nullptr;
    bool is_code = item->kind > ITEM_CONSTANT && !owner;
    if (is_code || (!print_declarators(writer, &text, item, owner) && item->declarators.count))
        return item_defines_struct(item) ? print_struct_definition(writer, item) : nullptr;
    text_add(&text, ";");
    return text_get_string(&text);
}

static bool *choose_items(const struct declaration_writer *writer, const struct glsl_globals *globals)
{
    bool *chosen = arena_new(writer->arena, bool, globals->items.count);
    for (size_t i = 0; i < globals->items.count; i++)
        chosen[i] = globals->items.items[i].kind <= ITEM_INTERFACE;
    for (const struct token *token = writer->code; token->kind != TOKEN_END; token++) {
        const struct glsl_item_link *link =
            token->kind == TOKEN_NAME ? globals_find_name(globals, token->text, token->length) : nullptr;
        if (!link)
            continue;
        const struct glsl_item *item = &globals->items.items[link->item];
        chosen[link->item] |= (item->tag && token_equals(item->tag, token)) ||
                              (item->kind == ITEM_CONSTANT && globals->retained[link->item]);
    }
    globals_mark_dependencies(globals, chosen);
    return chosen;
}

static line_array print_variant(const struct declaration_writer *writer, unsigned variant)
{
    const struct glsl_globals *globals = &writer->lowered->glsl->variants[variant].globals;
    const bool *chosen = choose_items(writer, globals);
    line_array lines = {};
    for (size_t i = 0; i < globals->items.count; i++) {
        const struct glsl_item *item = &globals->items.items[i];
        /* The code that replaces a function still needs the extensions that the function enabled. */
        for (const struct token *token = item->first + 1; token < item->end; token++)
            if (get_enabled_extension(writer->arena, token))
                array_push(writer->arena, &lines,
                           (struct declaration_line){token->text, 1u << variant, nullptr});
        const char *text =
            chosen[i] && item->kind != ITEM_FUNCTION ? print_item(writer, item, nullptr) : nullptr;
        if (text)
            array_push(writer->arena, &lines, (struct declaration_line){text, 1u << variant, nullptr});
    }
    return lines;
}

/* Merges `added` into `lines`. Keeps the order of both lists, and includes their common lines once. */
static line_array merge_lines(struct arena *arena, line_array lines, line_array added)
{
    struct map first_by_text = {.arena = arena};
    for (size_t i = lines.count; i--;) {
        void **slot = map_get_slot(&first_by_text, lines.items[i].text, strlen(lines.items[i].text));
        lines.items[i].next_duplicate = *slot;
        *slot = &lines.items[i];
    }
    line_array merged = {};
    size_t next_line = 0, next_added = 0;
    for (size_t i = 0; i <= added.count; i++) {
        struct declaration_line *match = array_end(&lines);
        if (i < added.count) {
            match = map_get(&first_by_text, added.items[i].text, strlen(added.items[i].text));
            while (match && match < lines.items + next_line)
                match = match->next_duplicate;
            if (!match)
                continue;
        }
        for (; next_line < lines.count && lines.items + next_line < match; next_line++)
            array_push(arena, &merged, lines.items[next_line]);
        for (; next_added < i; next_added++)
            array_push(arena, &merged, added.items[next_added]);
        if (i < added.count) {
            match->variants |= added.items[next_added++].variants;
            array_push(arena, &merged, lines.items[next_line++]);
        }
    }
    return merged;
}

/* Closes the conditional for the variants `from`, and opens the one for `to`. */
static void change_condition(struct text *text, const struct lowered *lowered, variant_set from,
                             variant_set to, bool *in_else)
{
    variant_set all = lowered->glsl->same_code;
    if (from == to)
        return;
    *in_else = !*in_else && to == (all & ~from);
    if (*in_else)
        text_add(text, "#else\n");
    if (!*in_else && from != all)
        text_add(text, "#endif\n");
    if (!*in_else && to != all)
        text_printf(text, "#if %s\n", variants_print_expression(lowered, to, ~all));
}

void glsl_print_declarations(struct text *text, const struct lowered *lowered, const struct glsl_code *code,
                             const struct token *code_tokens)
{
    struct arena *arena = lowered->sources.arena;
    struct declaration_writer writer = {arena, lowered, {.arena = arena}, code_tokens};
    for (size_t i = 0; i < code->removed_count; i++)
        name_set_add(&writer.removed, code->removed[i]);
    variant_set all = lowered->glsl->same_code, current = all;
    line_array lines = print_variant(&writer, 0);
    for (unsigned variant = 1; variant < VARIANT_COUNT; variant++)
        if (all >> variant & 1)
            lines = merge_lines(arena, lines, print_variant(&writer, variant));

    text_add(text, code->extensions ? code->extensions : "");
    bool in_else = false, spaced = true;
    array_each (line, &lines) {
        bool is_multiline = strchr(line->text, '\n');
        change_condition(text, lowered, current, line->variants, &in_else);
        text_printf(text, "%s%s\n%s", is_multiline && !spaced ? "\n" : "", line->text,
                    is_multiline ? "\n" : "");
        current = line->variants;
        spaced = is_multiline;
    }
    change_condition(text, lowered, current, all, &in_else);
}
