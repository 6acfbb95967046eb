/* Finds existing text that has a given value at an edit site: a part of the old expression, or a variable
 * that is guaranteed to have the value there. */
#include "driver/diff/proposal.h"

/* A value such as a loop counter has very many events, and only the latest few can be valid. */
enum { MAX_CANDIDATES = 64 };

void index_value_events(struct proposer *proposer)
{
    proposer->value_events = arena_new(proposer->arena, event_array, proposer->module->value_count);
    proposer->normalized_names = arena_new(proposer->arena, const char *, proposer->module->value_count);
    array_each (item, &proposer->trace->events) {
        struct trace_event *event = *item;
        bool is_global_input = event->variable && event->variable->read_only;
        if (!event->type || !event->node || !event->instance->function || is_global_input)
            continue;
        if (event->is_store && event->variable && event->value->op == IR_NORMALIZE && !*event->path &&
            strcmp(event->variable->name, "param") != 0)
            proposer->normalized_names[resolve_component(event->value->operands[0], 0).value->id] =
                event->variable->name;
        for (unsigned component = 0; component < MAX(event->value->type->components, 1u); component++) {
            event_array *events =
                &proposer->value_events[resolve_component(event->value, component).value->id];
            if (!events->count || events->items[events->count - 1] != event)
                array_push(proposer->arena, events, event);
        }
    }
}

static bool events_overlap(const struct trace_event *a, const struct trace_event *b)
{
    size_t a_length = strlen(a->path), b_length = strlen(b->path);
    const char *rest = a_length > b_length ? a->path + b_length : b->path + a_length;
    if (strncmp(a->path, b->path, MIN(a_length, b_length)) != 0 || (*rest && *rest != '.' && *rest != '['))
        return false;
    if (*rest || !a->type || !b->type || !a->type->components)
        return true;
    return a->first_component < b->first_component + b->value->type->components &&
           b->first_component < a->first_component + a->value->type->components;
}

bool is_event_current(const struct source_trace *trace, const struct trace_event *event, uint32_t time)
{
    if (!event->variable)
        return true;
    const event_array *stores = &trace->stores[event->variable->id];
    size_t then = count_events_before(stores, event->time + 1), now = count_events_before(stores, time);
    for (size_t i = MIN(then, now); i < MAX(then, now); i++)
        if (events_overlap(stores->items[i], event))
            return false;
    return true;
}

static bool occurs_in(const struct edit_site *site, const struct trace_event *event,
                      const struct ast_node *node)
{
    return event->instance == site->instance && event->node && node_contains(node, event->node->token);
}

bool site_absorbs_store(const struct edit_site *site, const struct trace_event *store)
{
    array_each (statement, &site->absorbed)
        if (occurs_in(site, store, *statement))
            return true;
    return false;
}

static bool may_run_in(const struct edit_site *site, const struct trace_event *store,
                       const struct ast_node *loop)
{
    const struct call_instance *instance = store->instance;
    const struct ast_node *node = store->node;
    for (; instance && instance != site->instance; instance = instance->caller)
        node = instance->call;
    return instance ? node_contains(loop, node->token)
                    : store->time < site->instance->origins.items[site->instance->origins.count - 1];
}

/* Returns whether the variable of `event` is guaranteed to still have its value at `site`. */
static bool is_available(const struct edit_site *site, const struct trace_event *event)
{
    const struct source_trace *trace = site->proposer->trace;
    const struct token *use = site->node->first;
    if (!event->variable)
        return true;
    bool is_in_root = occurs_in(site, event, site->root);
    if ((is_in_root && trace->module->origins.items[event->time].opcode == SpvOpStore) ||
        (!is_in_root && !node_dominates(event->node, use)))
        return false;

    const event_array *stores = &trace->stores[event->variable->id];
    size_t next = count_events_before(stores, event->time + 1), last = next;
    while (last && !events_overlap(stores->items[last - 1], event))
        last--;
    const struct trace_event *definition = last ? stores->items[last - 1] : nullptr;
    if (definition && definition->instance == site->instance &&
        (site_absorbs_store(site, definition) ||
         (!is_in_root && definition->value == event->value && !node_dominates(definition->node, use))))
        return false;

    uint32_t now = site->instance->nodes[site->node->index].time;
    const struct ast_node *loop = find_outermost_loop(site->node, event->node->token);
    for (; next < stores->count; next++) {
        const struct trace_event *store = stores->items[next];
        if (!events_overlap(store, event) || site_absorbs_store(site, store))
            continue;
        bool comes_later = store->time >= now || occurs_in(site, store, site->root);
        return comes_later && !(loop && may_run_in(site, store, loop));
    }
    return true;
}

/* Returns the text that names the variable of `event` at `site`, or null if it is not visible there. */
static const char *print_variable(const struct edit_site *site, const struct trace_event *event)
{
    const struct source_trace *trace = site->proposer->trace;
    const struct ast_node *declaration = get_event_variable(trace, event);
    if (!declaration && event->variable->storage == SpvStorageClassFunction)
        return nullptr;
    const char *name = get_event_name(trace, event);
    const struct symbol *symbol = trace_find_symbol(trace, name);
    if (!symbol || syntax_find_variable(&trace->syntax, symbol, site->node->first) != declaration)
        return nullptr;
    return arena_printf(trace->arena, "%s%s", name, event->path);
}

const char *print_swizzle(struct arena *arena, const ir_type *type, const uint8_t *components, unsigned count,
                          const char *letters)
{
    bool in_order = true, one_column = true;
    char swizzle[IR_MAX_COMPONENTS + 1] = "";
    for (unsigned i = 0; type->components && i < count; i++) {
        in_order &= components[i] == components[0] + i;
        one_column &= components[i] / type->rows == components[0] / type->rows;
        swizzle[i] = letters[components[i] % type->rows];
    }
    if (!type->components || (in_order && count == type->components))
        return "";
    if (!one_column || type->components == 1 || count > 4)
        return nullptr;
    const char *column = type->columns > 1 ? arena_printf(arena, "[%u]", components[0] / type->rows) : "";
    return in_order && count == type->rows ? column : arena_printf(arena, "%s.%s", column, swizzle);
}

/* Returns how many of `components` the value of `event` has, and sets `suffix` to their swizzle. */
static unsigned match_components(struct arena *arena, const struct trace_event *event,
                                 const struct ir_component *components, unsigned count, const char *letters,
                                 const char **suffix)
{
    unsigned preserved = get_preserved_components(event->value);
    unsigned width = MAX(event->value->type->components, 1u), found = 0;
    uint8_t swizzle[IR_MAX_COMPONENTS];
    for (; found < count; found++) {
        unsigned tried = 0, component = found % width;
        for (; tried < width; tried++, component = (component + 1) % width)
            if (preserved >> component & 1 &&
                is_same_component(resolve_component(event->value, component), components[found]))
                break;
        if (tried == width)
            break;
        swizzle[found] = (uint8_t)(event->first_component + component);
    }
    while (found && !(*suffix = print_swizzle(arena, event->type, swizzle, found, letters)))
        found--;
    return found;
}

const char *get_swizzle_letters(const struct edit_site *site, const char *name)
{
    size_t length = strlen(name);
    for (const struct token *token =
             site->root->first - MIN(site->root->first - site->instance->function->first, NEARBY_TOKENS);
         token + 2 < site->root->end; token++)
        if (token->length == length && token_is(token + 1, ".") && !memcmp(token->text, name, length) &&
            token[2].length <= 4 && strspn(token[2].text, "rgba") >= token[2].length)
            return "rgba";
    return "xyzw";
}

static bool reads_absorbed_target(const struct edit_site *site, const struct ast_node *node)
{
    array_each (statement, &site->absorbed)
        if (node_contains_name(
                node, get_node_name(node_get_base(node_get_child(node_get_child(*statement, 0), 0)))))
            return true;
    return false;
}

struct name_search {
    struct edit_site *site;
    const struct ir_component *components;
    unsigned count, found;
    printed_expr expr;
    struct ast_node *part;
    struct trace_event *event;
};

static void search_parts(struct name_search *search, struct ast_node *node)
{
    struct edit_site *site = search->site;
    struct arena *arena = site->proposer->arena;
    ir_value *value = get_node_value(site->instance, node);
    const char *suffix = nullptr, *text = nullptr;
    unsigned found = 0;
    if (value && node != site->node && !value->replacement)
        found = match_components(arena, &(struct trace_event){.type = value->type, .value = value},
                                 search->components, search->count, "xyzw", &suffix);
    if (found > search->found && !reads_absorbed_target(site, node) &&
        (text = get_node_text(site->proposer, node))) {
        search->expr = (printed_expr){text, node_get_precedence(node)};
        if (*suffix)
            search->expr = append_suffix(arena, search->expr, suffix);
        search->found = found;
        search->part = node;
    }
    array_each (child, &node->children)
        search_parts(search, *child);
}

static void collect_sources(struct edit_site *site, const struct ast_node *node, unsigned *budget)
{
    const struct ast_node *variable = node->variable;
    array_each (child, &node->children)
        collect_sources(site, *child, budget);
    if ((node->kind != NODE_NAME && !(node->kind == NODE_LITERAL && node->token->from_macro)) || !*budget)
        return;
    const char *name =
        node->kind == NODE_NAME ? get_node_name(node) : get_constant_text(site->proposer, node);
    void **slot = map_get_slot(&site->sources, name, strlen(name));
    if (*slot)
        return;
    *slot = "";
    --*budget;
    if (!variable || !variable->function)
        return;
    collect_sources(site, variable, budget);
    for (size_t i = count_uses_before(variable, site_get_original(site)->first), tried = 0;
         i-- && tried < MAX_CANDIDATES; tried++) {
        const struct ast_node *writer = node_find_write(site->proposer->syntax, variable->uses.items[i]);
        if (writer)
            collect_sources(site, writer, budget);
    }
}

bool is_local_name(const struct edit_site *site, const char *name)
{
    const struct ast_node *variable = trace_find_variable(site->proposer->trace, name, site->node->first);
    return variable && variable->function;
}

bool site_has_source(struct edit_site *site, const char *name)
{
    if (!site->sources.arena) {
        unsigned budget = MAX_CANDIDATES;
        site->sources.arena = site->proposer->arena;
        collect_sources(site, site_get_original(site), &budget);
    }
    return map_get(&site->sources, name, strcspn(name, ".["));
}

static void search_variables(struct name_search *search, bool only_sources)
{
    struct edit_site *site = search->site;
    const event_array *events = &site->proposer->value_events[search->components->value->id];
    struct arena *arena = site->proposer->arena;
    size_t index = count_events_before(events, site->instance->nodes[site->node->index].time);
    for (unsigned tried = 0; index && tried < MAX_CANDIDATES && search->found < search->count;) {
        struct trace_event *event = events->items[--index];
        if (event->time < site->instance->origins.items[0])
            break;
        if (event->instance != site->instance)
            continue;
        tried++;
        const char *suffix = nullptr, *name = nullptr;
        unsigned found = match_components(arena, event, search->components, search->count, "xyzw", &suffix);
        if (found <= search->found || !is_available(site, event) || !(name = print_variable(site, event)) ||
            (only_sources && !site_has_source(site, name)))
            continue;
        if (*suffix)
            match_components(arena, event, search->components, search->count, get_swizzle_letters(site, name),
                             &suffix);
        search->expr = (printed_expr){arena_printf(arena, "%s%s", name, suffix), PRECEDENCE_POSTFIX};
        search->found = found;
        search->part = nullptr;
        search->event = event;
    }
}

printed_expr find_available_expr(struct edit_site *site, const struct ir_component *components,
                                 unsigned count, unsigned *found)
{
    struct name_search search = {site, components, .count = count};
    search_parts(&search, site->node);
    /* An HLSL entry point's parameters shadow its inputs. */
    const char *global = get_global_name(components->value);
    global = is_local_name(site, global) ? "" : global;
    /* Prefer the old expression's sources. Another variable may be equal by chance, or only in this build. */
    if (!*global || ir_get_operand(components->value, 0)->operand_count ||
        !node_contains_name(site_get_original(site), global))
        search_variables(&search, true);
    if (!search.found && !site_has_source(site, global))
        search_variables(&search, false);
    if (search.part) {
        site_add_operand(site, (struct edit_operand){.part = search.part});
    } else if (search.event) {
        struct edit_operand operand = {.event = search.event, .component_count = search.found};
        operand.components = arena_copy(site->proposer->arena, components, search.found * sizeof *components);
        operand.read_at = site->original ? site->statement->first - 1 : site->node->first;
        site_add_operand(site, operand);
    }
    *found = search.found;
    return search.expr;
}

const struct trace_event *find_overwritten_store(struct edit_site *site,
                                                 const struct ir_component *components, unsigned count,
                                                 unsigned *found, const char **suffix)
{
    const struct source_trace *trace = site->proposer->trace;
    if (components->value->id >= trace->value_count || components->value->op == IR_READ)
        return nullptr;
    const event_array *events = &site->proposer->value_events[components->value->id];
    size_t end = count_events_before(events, site->instance->nodes[site->node->index].start);
    for (size_t i = count_events_before(events, site->instance->origins.items[0]), tried = 0;
         i < end && tried < MAX_CANDIDATES; i++, tried++) {
        const struct trace_event *store = events->items[i];
        if (!store->is_store || store->instance != site->instance || store->value->type != store->type ||
            site_absorbs_store(site, store) || !print_variable(site, store))
            continue;
        if ((*found = match_components(trace->arena, store, components, count, "xyzw", suffix)))
            return store;
    }
    return nullptr;
}

const char *find_parameter(struct edit_site *site, struct ir_component constant)
{
    struct name_search search = {site, &constant, .count = 1};
    search_variables(&search, true);
    const struct trace_event *event = search.event;
    const struct ast_node *declaration = event ? get_event_variable(site->proposer->trace, event) : nullptr;
    if (!declaration || declaration->parent)
        return nullptr;
    site_add_operand(site, (struct edit_operand){.event = event, .read_at = site->node->first});
    return search.expr.text;
}
