#include "driver/frontend/glsl/globals.h"

#define STORAGE_WORDS "uniform in out varying attribute buffer shared inout"
#define QUALIFIER_WORDS \
    "const " PRECISION_WORDS " " STORAGE_WORDS " flat smooth noperspective centroid sample patch invariant " \
    "precise coherent volatile restrict readonly writeonly devicecoherent queuefamilycoherent " \
    "workgroupcoherent subgroupcoherent nonprivate nonuniformEXT pervertexEXT pervertexNV perprimitiveEXT " \
    "perprimitiveNV __explicitInterpAMD subroutine"

const struct token *item_find_qualifier(const struct glsl_item *item, const char *words)
{
    return find_name_token(item->first, item->type, words);
}

bool item_defines_struct(const struct glsl_item *item)
{
    return item->tag && !item->is_block;
}

static const struct token *skip_qualifiers(const struct token *token)
{
    for (;;) {
        if (token_is(token, "layout") && token_is(token + 1, "("))
            token = token_skip_group(token + 1);
        else if (token_is(token, "[") || token->kind == TOKEN_DIRECTIVE ||
                 token_is_in(token, QUALIFIER_WORDS))
            token = token_skip_group(token);
        else
            return token;
    }
}

/* Parses the declaration, at any scope, that starts at `first`. Consumes at least one token. */
static struct glsl_item read_item(struct arena *arena, const struct token *first);

static const struct token *read_members(struct arena *arena, struct glsl_item *item, const struct token *open)
{
    const struct token *close = token_find_closing(open);
    for (const struct token *token = open + 1; token < close;) {
        array_push(arena, &item->members, read_item(arena, token));
        token = item->members.items[item->members.count - 1].end;
    }
    return token_skip_group(open);
}

static const struct token *read_type(struct arena *arena, struct glsl_item *item)
{
    const struct token *token = item->type;
    if (!token->symbol)
        return token;
    if (token_is(token, "struct")) {
        item->tag = token[1].symbol ? token + 1 : nullptr;
        token += item->tag ? 2 : 1;
    } else if (token_is(++token, "{")) {
        item->tag = item->type;
        item->is_block = true;
    }
    if (token_is(token, "{"))
        token = read_members(arena, item, token);
    while (token_is(token, "["))
        token = token_skip_group(token);
    return token;
}

static const struct token *read_declarators(struct arena *arena, struct glsl_item *item)
{
    const struct token *token = item->type_end;
    while (token->kind != TOKEN_END && !token_is(token, ";")) {
        const struct token *name = token;
        while (token->kind != TOKEN_END && !token_is(token, ",") && !token_is(token, ";"))
            token = token_skip_group(token);
        if (name->symbol)
            array_push(arena, &item->declarators, (struct declarator){name, token});
        token += token_is(token, ",");
    }
    return token_skip_group(token);
}

static enum glsl_item_kind classify_variables(const struct glsl_item *item)
{
    if (item_find_qualifier(item, STORAGE_WORDS " constant_id"))
        return ITEM_INTERFACE;
    if (!item->declarators.count)
        return ITEM_STRUCT;
    return item_find_qualifier(item, "const") ? ITEM_CONSTANT : ITEM_PRIVATE;
}

static struct glsl_item read_item(struct arena *arena, const struct token *first)
{
    struct glsl_item item = {ITEM_DIRECTIVE, .first = first, .end = first + 1, .type = first,
                             .type_end = first};
    if (first->kind == TOKEN_DIRECTIVE)
        return item;
    item.type = skip_qualifiers(first);
    bool typeless = !item.type->symbol || (item.type > first && token_is_in(item.type + 1, "; ,"));
    item.type_end = typeless ? item.type : read_type(arena, &item);

    const struct token *name = item.type_end;
    if (name->symbol && token_is(name + 1, "(")) {
        item.kind = ITEM_FUNCTION;
        item.end = token_skip_group(name + 1);
        array_push(arena, &item.declarators, (struct declarator){name, item.end});
        while (token_is(item.end, "[") || item.end->kind == TOKEN_DIRECTIVE)
            item.end = token_skip_group(item.end);
        item.end = token_skip_group(item.end);
        return item;
    }
    item.end = read_declarators(arena, &item);
    item.kind = token_is(first, "precision") ? ITEM_PRECISION
                : typeless                   ? ITEM_QUALIFIER
                                             : classify_variables(&item);
    return item;
}

static void declare_name(struct glsl_globals *globals, const struct token *name, size_t item)
{
    struct glsl_item_link *link = arena_new(globals->arena, struct glsl_item_link, 1);
    *link = (struct glsl_item_link){item, globals->declarations[name->symbol->index]};
    globals->declarations[name->symbol->index] = link;
}

static void declare_names(struct glsl_globals *globals, size_t index)
{
    struct glsl_item *item = &globals->items.items[index];
    if (item->kind < ITEM_INTERFACE)
        return;
    if (item->tag)
        declare_name(globals, item->tag, index);
    array_each (declarator, &item->declarators)
        declare_name(globals, declarator->name, index);
    if (item->is_block && !item->declarators.count)
        array_each (member, &item->members)
            array_each (declarator, &member->declarators)
                declare_name(globals, declarator->name, index);
}

const struct glsl_item_link *globals_find_name(const struct glsl_globals *globals, const char *name,
                                               size_t length)
{
    const struct symbol *symbol = map_get(&globals->symbols, name, length);
    return symbol ? globals->declarations[symbol->index] : nullptr;
}

void globals_mark_dependencies(const struct glsl_globals *globals, bool *marks)
{
    size_t *pending = arena_new(globals->arena, size_t, globals->items.count), count = 0;
    bool *seen = arena_new(globals->arena, bool, globals->symbols.count);
    for (size_t i = 0; i < globals->items.count; i++)
        if (marks[i])
            pending[count++] = i;
    while (count) {
        const struct glsl_item *item = &globals->items.items[pending[--count]];
        for (const struct token *token = item->first; token < item->end; token++) {
            if (!token->symbol || seen[token->symbol->index] ||
                (token > item->first && token_is(token - 1, ".")))
                continue;
            seen[token->symbol->index] = true;
            for (const struct glsl_item_link *link = globals->declarations[token->symbol->index]; link;
                 link = link->next)
                if (!marks[link->item]) {
                    marks[link->item] = true;
                    pending[count++] = link->item;
                }
        }
    }
}

struct glsl_globals glsl_read_globals(struct arena *arena, const struct preprocessed *unit)
{
    struct glsl_globals globals = {.arena = arena, .symbols = unit->symbols};
    globals.declarations = arena_new(arena, struct glsl_item_link *, unit->symbols.count);
    for (const struct token *token = unit->tokens.items; token->kind != TOKEN_END;) {
        if (token_is(token, ";")) {
            token++;
            continue;
        }
        array_push(arena, &globals.items, read_item(arena, token));
        declare_names(&globals, globals.items.count - 1);
        token = globals.items.items[globals.items.count - 1].end;
    }

    globals.live = arena_new(arena, bool, globals.items.count);
    for (const struct glsl_item_link *link = globals_find_name(&globals, "main", strlen("main")); link;
         link = link->next)
        globals.live[link->item] = true;
    globals_mark_dependencies(&globals, globals.live);

    globals.retained = arena_new(arena, bool, globals.items.count);
    for (size_t i = 0; i < globals.items.count; i++)
        globals.retained[i] = globals.items.items[i].kind <= ITEM_STRUCT || globals.items.items[i].tag;
    globals_mark_dependencies(&globals, globals.retained);
    return globals;
}

const struct token *globals_get_precision(const struct glsl_globals *globals, const char *type)
{
    static const struct token none = {.text = ""};
    for (size_t i = globals->items.count; i--;) {
        const struct glsl_item *item = &globals->items.items[i];
        if (item->kind == ITEM_PRECISION && item->end - item->first > 2 && token_is(item->first + 2, type))
            return item->first + 1;
    }
    return &none;
}
