/* Proposes packed vertex attributes. Each old name becomes a macro for its components, so no code changes. */
#include "driver/diff/proposal.h"

#include "driver/frontend/glsl/globals.h"
#include "passes/program/vertex_layout.h"

/* Returns the declaration of `source`, or null if a macro would rename something else too, or if the
 * components need decoding. */
static const struct glsl_item *find_declaration(struct proposer *proposer, const struct glsl_globals *globals,
                                                const struct vertex_source *source)
{
    const struct glsl_item_link *link = globals_find_name(globals, source->name, strlen(source->name));
    const struct glsl_item *item = link ? &globals->items.items[link->item] : nullptr;
    if (!item || item->declarators.count != 1 || source->octahedral || source->scale != 1 ||
        source->bias != 0 ||
        !builds_include(proposer, item->first, globals->items.items[globals->items.count - 1].end - 1))
        return nullptr;
    for (const struct token *token = proposer->syntax->tokens + 1; token->kind != TOKEN_END; token++)
        if (token_is(token, source->name) && token != item->type_end &&
            (token_is(token - 1, ".") || (token[-1].symbol && !token_is(token - 1, "return"))))
            return nullptr;
    bool is_whole = source->used == (1u << source->components) - 1;
    return is_whole || !get_inactive_use(proposer, nullptr, source->name) ? item : nullptr;
}

static const char *get_vector_name(ir_module *module, enum ir_kind kind, unsigned components)
{
    return ir_get_type_name(module, ir_get_vector_type(module, kind, components));
}

static void add_macro(struct text *text, const struct proposer *proposer, size_t index)
{
    const struct vertex_layout *layout = proposer->program->attributes;
    const struct vertex_source *source = &layout->sources.items[index];
    const char *names[4] = {};
    char letters[5] = "";
    array_each (attribute, &layout->attributes)
        for (unsigned component = 0; component < attribute->count; component++)
            if (attribute->components[component].source == index) {
                names[attribute->components[component].component] = attribute->name;
                letters[attribute->components[component].component] = "xyzw"[component];
            }
    struct text parts = {.arena = text->arena};
    for (unsigned component = 0; component < source->components; component++) {
        if (!names[component] || !component || names[component] != names[component - 1])
            text_printf(&parts, names[component] ? "%s%s." : "%s0", component ? ", " : "", names[component]);
        text_add_bytes(&parts, &letters[component], names[component] != nullptr);
    }
    if (strchr(text_get_string(&parts), ','))
        text_printf(text, "\n#define %s %s(%s)", source->name,
                    get_vector_name(proposer->module, source->kind, source->components), parts.bytes);
    else
        text_printf(text, "\n#define %s %s", source->name, parts.bytes);
}

/* Declares `attribute` in `text`. In `check`, defines it as a function of the old attributes instead. */
static void add_attribute(struct text *text, struct text *check, const struct proposer *proposer,
                          const struct vertex_attribute *attribute)
{
    const struct vertex_source *sources = proposer->program->attributes->sources.items;
    struct text parts = {.arena = text->arena};
    for (unsigned component = 0; component < attribute->count; component++) {
        const struct vertex_source *source = &sources[attribute->components[component].source];
        text_printf(&parts, source->components > 1 ? "%s%s.%c" : "%s%s", component ? ", " : "", source->name,
                    "xyzw"[attribute->components[component].component]);
    }
    const char *type =
        get_vector_name(proposer->module, sources[attribute->components[0].source].kind, attribute->count);
    bool has_in = dialect_has_version(&proposer->lowered->dialect, 130, 300, 0);
    text_add(text, text->size ? "\n" : "");
    if (attribute->location >= 0)
        text_printf(text, "layout(location = %d) ", attribute->location);
    text_printf(text, "%s %s %s; // %s", has_in ? "in" : "attribute", type, attribute->name, parts.bytes);
    text_printf(check, "%s %sOnHost() { return %s(%s); }\n#define %s %sOnHost()\n", type, attribute->name,
                type, parts.bytes, attribute->name, attribute->name);
}

/* `items` has the declaration of each packed source, and `first` is the earliest of them. */
static void add_proposal(struct proposer *proposer, const struct finding *finding,
                         const struct glsl_item **items, const struct glsl_item *first)
{
    const struct vertex_layout *layout = proposer->program->attributes;
    struct text text = {.arena = proposer->arena}, check = text, macros = text;
    struct edit_proposal proposal = {finding, .at = first->first, .external_saving = MAX(finding->saving, 1)};
    for (size_t i = 0; i < layout->sources.count; i++) {
        const struct glsl_item *item = items[i];
        if (!item)
            continue;
        struct text_edit *edit = edit_delete(proposer, item->first, item->end);
        if (!edit)
            return;
        array_push(proposer->arena, &proposal.edits, edit);
        text_printf(&check, "%s\n", get_source_text(proposer, item->first, item->end));
        add_macro(&macros, proposer, i);
    }
    proposal.before = arena_copy(proposer->arena, check.bytes, check.size - 1);
    array_each (attribute, &layout->attributes)
        if (attribute->packed)
            add_attribute(&text, &check, proposer, attribute);
    proposal.after = arena_printf(proposer->arena, "%s%s", text.bytes, macros.bytes);
    struct text_edit *edit = edit_insert(proposer, first->first, proposal.after);
    if (edit)
        edit->check_text = arena_printf(proposer->arena, "%s%s\n", check.bytes, macros.bytes);
    submit_proposal(proposer, proposal, edit);
}

void propose_packing(struct proposer *proposer)
{
    const struct vertex_layout *layout = proposer->program->attributes;
    const struct finding *finding = find_rewrite(proposer, RULE_MERGES_ATTRIBUTES);
    if (!layout || !finding || proposer->trace->hlsl)
        return;
    struct glsl_globals globals = glsl_read_globals(proposer->arena, &proposer->lowered->unit);
    const struct glsl_item **items =
        arena_new(proposer->arena, const struct glsl_item *, layout->sources.count);
    const struct glsl_item *first = nullptr;
    array_each (attribute, &layout->attributes)
        for (unsigned component = 0; attribute->packed && component < attribute->count; component++) {
            size_t source = attribute->components[component].source;
            items[source] = find_declaration(proposer, &globals, &layout->sources.items[source]);
            if (!items[source])
                return;
            first = first && first < items[source] ? first : items[source];
        }
    if (first)
        add_proposal(proposer, finding, items, first);
}
