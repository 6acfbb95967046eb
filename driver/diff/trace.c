/* Builds the trace of a module from its origins, and answers queries about it. */
#include "driver/diff/trace.h"

#include "passes/support/text.h"

void *intern_record(struct map *map, const void *key, size_t key_size, size_t size)
{
    void **slot = map_get_slot(map, key, key_size);
    return *slot = *slot ? *slot : arena_alloc(map->arena, 1, size);
}

struct symbol *trace_find_symbol(const struct source_trace *trace, const char *name)
{
    return name ? map_get(&trace->lowered->unit.symbols, name, strlen(name)) : nullptr;
}

struct ast_node *trace_find_variable(const struct source_trace *trace, const char *name,
                                     const struct token *at)
{
    const struct symbol *symbol = trace_find_symbol(trace, name);
    return symbol ? syntax_find_variable(&trace->syntax, symbol, at) : nullptr;
}

struct ast_node *trace_find_node(const struct source_trace *trace, uint32_t line)
{
    const struct token *token = lowered_get_token(trace->lowered, line);
    return token ? trace->syntax.innermost[token - trace->syntax.tokens] : nullptr;
}

struct ast_node *get_event_variable(const struct source_trace *trace, const struct trace_event *event)
{
    const struct call_instance *instance = event->instance;
    const ir_variable *variable = event->variable;
    if (!variable)
        return event->node;
    for (size_t i = 0; i < MIN(instance->parameters.count, instance->function->parameters.count); i++)
        if (instance->parameters.items[i] == variable)
            return instance->function->parameters.items[i];
    bool is_local = variable->storage == SpvStorageClassFunction;
    return is_local ? trace_find_variable(trace, variable->name, event->node->end - 1) : nullptr;
}

const char *get_event_name(const struct source_trace *trace, const struct trace_event *event)
{
    const struct ast_node *declaration = get_event_variable(trace, event);
    return declaration ? get_node_name(declaration) : event->variable->name;
}

const char *get_global_name(const ir_value *value)
{
    const ir_value *address = value->op == IR_READ ? ir_get_operand(value, 0) : nullptr;
    const ir_variable *variable = address && address->op == IR_ADDRESS ? address->variable : nullptr;
    double member;
    if (!variable || (variable->name && *variable->name))
        return variable ? variable->name : "";
    bool in_block = variable->type->kind == IR_STRUCT && address->operand_count &&
                    ir_get_splat(ir_get_operand(address, 0), &member);
    const char *name = in_block ? variable->type->members[(unsigned)member].name : nullptr;
    return name ? name : "";
}

unsigned get_preserved_components(const ir_value *value)
{
    unsigned components = UINT16_MAX;
    for (; value->replacement; value = value->replacement)
        components &= value->live ? value->live : UINT16_MAX;
    return components;
}

size_t count_events_before(const event_array *events, uint32_t time)
{
    size_t count = 0;
    find_lower_bound(count, events->count, events->items[middle]->time < time);
    return count;
}

struct ir_component resolve_component(ir_value *value, unsigned component)
{
    value = ir_trace_component(value, &component);
    return (struct ir_component){value, component};
}

const struct ast_node *find_outermost_loop(const struct ast_node *node, const struct token *token)
{
    const struct ast_node *loop = nullptr;
    for (; node && !node_contains(node, token); node = node->parent)
        loop = node->kind == NODE_LOOP ? node : loop;
    return loop;
}

bool is_written_in(const struct syntax *syntax, const struct ast_node *variable, const struct ast_node *node)
{
    array_each (use, &variable->uses)
        if ((!node || node_contains(node, (*use)->first)) && node_find_write(syntax, *use))
            return true;
    return false;
}

static void follow_address(struct source_trace *trace, struct trace_event *event, const ir_value *address)
{
    event->type = event->variable->type;
    const ir_type *part = event->type;
    for (uint32_t i = 0; i < address->operand_count; i++) {
        double number;
        if (!ir_get_splat(ir_get_operand(address, i), &number) || number < 0 ||
            (part->kind == IR_STRUCT && number >= part->length)) {
            event->type = nullptr;
            return;
        }
        unsigned index = (unsigned)number;
        const ir_type *outer = part;
        part = ir_get_part_type(trace->module, outer, index);
        if (outer->components) {
            event->first_component += index * part->components;
            continue;
        }
        event->type = part;
        event->path = outer->kind == IR_STRUCT
                          ? arena_printf(trace->arena, "%s.%s", event->path, outer->members[index].name)
                          : arena_printf(trace->arena, "%s[%u]", event->path, index);
    }
}

/* Adds `event`, and one for each member if its value is a struct. */
static void add_event(struct source_trace *trace, struct trace_event event)
{
    struct trace_event *copy = arena_copy(trace->arena, &event, sizeof event);
    array_push(trace->arena, &trace->events, copy);
    if (event.is_store) {
        array_push(trace->arena, &trace->stores[event.variable->id], copy);
        const struct symbol *symbol = trace_find_symbol(trace, event.variable->name);
        if (symbol && event.variable->storage != SpvStorageClassFunction)
            trace->is_written_global[symbol->index] = true;
    }
    const ir_type *type = event.value->type;
    if (!event.type || type->kind != IR_STRUCT)
        return;
    ir_builder builder =
        ir_builder_at_end(trace->module, event.value->block ? event.value->block : trace->module->body);
    for (uint32_t i = 0; i < type->length; i++) {
        struct trace_event member = event;
        member.is_store = false;
        member.type = type->members[i].type;
        member.path = arena_printf(trace->arena, "%s.%s", event.path, type->members[i].name);
        if (member.type->components || member.type->kind == IR_STRUCT) {
            member.value = ir_part(&builder, event.value, i);
            add_event(trace, member);
        }
    }
}

static ir_value *get_last_stored_value(const struct source_trace *trace, const ir_variable *variable)
{
    const event_array *stores = &trace->stores[variable->id];
    ir_value *value = stores->count ? stores->items[stores->count - 1]->value : nullptr;
    return value && value->type == variable->type ? value : nullptr;
}

static void record_origin(struct source_trace *trace, struct call_instance *instance, uint32_t time)
{
    const struct ir_origin *origin = &trace->module->origins.items[time];
    const struct ast_function *function = instance->function;
    struct trace_event event = {time, origin->opcode == SpvOpStore, instance, .variable = origin->variable,
                                .path = ""};
    event.value = origin->value ? ir_resolve(origin->value) : nullptr;
    if (origin->opcode == SpvOpFunctionParameter) {
        size_t index = instance->parameters.count;
        array_push(trace->arena, &instance->parameters, origin->variable);
        array_push(trace->arena, &instance->arguments,
                   origin->variable ? get_last_stored_value(trace, origin->variable) : event.value);
        if (origin->variable || !event.value || !function || index >= function->parameters.count)
            return;
        event.node = function->parameters.items[index];
        event.type = event.value->type;
        add_event(trace, event);
    } else if ((event.is_store || origin->opcode == SpvOpLoad) && origin->variable && event.value) {
        event.node = trace_find_node(trace, origin->source_location.line);
        if (function && (!event.node || event.node->function != function))
            event.node = function->body;
        if (origin->address && origin->address->op == IR_ADDRESS)
            follow_address(trace, &event, origin->address);
        add_event(trace, event);
    }
}

static void identify_function(struct source_trace *trace, struct call_instance *instance)
{
    const struct ir_source_location *last =
        &trace->module->origins.items[instance->origins.items[instance->origins.count - 1]].source_location;
    const struct ir_call *call = last->call;
    const struct token *token = lowered_get_token(trace->lowered, last->line);
    struct ast_function *function =
        token ? trace->syntax.token_functions[token - trace->syntax.tokens] : nullptr;
    if (!call && !trace->hlsl) {
        /* main starts with the initializers of globals, and may contain nothing else. */
        const struct symbol *main_name = trace_find_symbol(trace, "main");
        function = main_name ? trace->syntax.functions_by_name[main_name->index] : nullptr;
    }
    /* In HLSL, the entry point is a wrapper that glslang generates. */
    if (!function || !function->body ||
        (call ? !strstr(call->function, function->name->symbol->name) : trace->hlsl))
        return;
    instance->function = function;
    instance->nodes = arena_new(trace->arena, struct node_evaluation, function->node_count);
    array_push(trace->arena, &function->instances, instance);
}

static void record_loop(struct source_trace *trace, const ir_value *loop)
{
    struct traced_loop traced = {loop->source_location, .trip_count = -1};
    struct ir_loop_info counted;
    if (ir_analyze_loop(loop, &counted) && counted.trip_count >= 0) {
        traced = (struct traced_loop){loop->source_location, counted.trip_count, counted.counter->type->kind,
                                      .step = counted.step};
        ir_get_splat(counted.start, &traced.start);
        ir_get_splat(counted.limit, &traced.limit);
    }
    array_push(trace->arena, &trace->loops, traced);
}

struct source_trace *trace_build(const struct lowered *lowered, ir_module *module)
{
    struct arena *arena = module->arena;
    struct source_trace *trace = arena_new(arena, struct source_trace, 1);
    bool is_hlsl = lowered->dialect.api == API_DIRECT3D;
    *trace = (struct source_trace){
        arena, lowered, .module = module, .hlsl = is_hlsl,
        .syntax = syntax_parse(arena, &lowered->unit, is_hlsl ? SYNTAX_HLSL : SYNTAX_GLSL)};
    size_t variable_count = 0;
    array_each (origin, &module->origins)
        variable_count = MAX(variable_count, origin->variable ? origin->variable->id + 1 : 0);
    trace->stores = arena_new(arena, event_array, variable_count);
    trace->is_written_global = arena_new(arena, bool, lowered->unit.symbols.count);

    struct map by_call = {.arena = arena};
    ARRAY(struct call_instance *) instances = {};
    struct call_instance **instance_at = arena_new(arena, struct call_instance *, module->origins.count);
    for (uint32_t time = 0; time < module->origins.count; time++) {
        const void *key = &module->origins.items[time].source_location.call;
        instance_at[time] = intern_record(&by_call, key, sizeof(void *), sizeof(struct call_instance));
        if (!instance_at[time]->origins.count)
            array_push(arena, &instances, instance_at[time]);
        array_push(arena, &instance_at[time]->origins, time);
    }
    array_each (instance, &instances) {
        identify_function(trace, *instance);
        if ((*instance)->function)
            match_instance(trace, *instance, &by_call);
    }
    for (uint32_t time = 0; time < module->origins.count; time++)
        record_origin(trace, instance_at[time], time);

    ir_cleanup(module);
    trace->value_count = module->value_count;
    trace->blocks = arena_new(arena, const ir_block *, module->value_count);
    ir_each (value, module) {
        trace->blocks[value->id] = value->block;
        if (value->op == IR_LOOP)
            record_loop(trace, value);
    }
    return trace;
}
