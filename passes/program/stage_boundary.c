#include "passes/program/stage_boundary.h"

#include "passes/program/stage_interface.h"

#include <string.h>

enum { MAX_INDICES = 8 };

struct boundary_builder {
    struct stage_boundary *boundary;
    struct varying **by_output, **by_input; /* by variable id */
    struct map parts;                       /* by struct part_key */
};

struct part_key {
    int64_t steps[MAX_INDICES + 1]; /* the output's id, then the indices, each plus one */
};

const ir_type *get_varying_type(const ir_module *module, const ir_variable *variable)
{
    bool takes_primitives = module->stage > STAGE_VERTEX && module->stage < STAGE_FRAGMENT;
    bool arrayed =
        variable->storage == SpvStorageClassInput ? takes_primitives : module->stage == STAGE_TESS_CONTROL;
    if (arrayed && variable->type->kind == IR_ARRAY &&
        !ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationPatch))
        return variable->type->element;
    return variable->type;
}

static bool is_base_name(const char *base, const char *name)
{
    size_t length = strcspn(name, ".[");
    return base && length && strlen(base) == length && strncmp(base, name, length) == 0;
}

static bool output_has_name(ir_module *module, const ir_variable *output, const char *name)
{
    /* The members of an anonymous block are named without a prefix. */
    bool is_anonymous = (!output->name || !*output->name) && output->type->kind == IR_STRUCT;
    for (uint32_t member = 0; is_anonymous && member < output->type->length; member++)
        if (is_base_name(output->type->members[member].name, name))
            return true;
    return is_base_name(get_varying_name(module, output), name) || is_base_name(output->name, name);
}

bool module_has_output(ir_module *module, const char *name)
{
    array_each (variable, &module->variables)
        if ((*variable)->storage == SpvStorageClassOutput && output_has_name(module, *variable, name))
            return true;
    return strncmp(name, "gl_", 3) == 0;
}

/* Any other decoration (transform feedback, invariance, per-sample shading) pins a variable. */
static bool are_decorations_plain(const ir_decorations *decorations)
{
    static const SpvDecoration plain[] = {
        SpvDecorationLocation, SpvDecorationFlat,  SpvDecorationNoPerspective, SpvDecorationCentroid,
        SpvDecorationPatch,    SpvDecorationBlock, SpvDecorationUserSemantic,  SpvDecorationStream};
    size_t plain_count = 0;
    array_each (decoration, decorations)
        for (size_t i = 0; i < COUNT_OF(plain); i++)
            plain_count += decoration->kind == plain[i];
    return plain_count == decorations->count;
}

static bool is_plain(const ir_variable *variable)
{
    return are_decorations_plain(&variable->decorations) &&
           are_decorations_plain(&ir_strip_arrays(variable->type)->decorations);
}

static bool has_semantic(ir_module *module, const ir_variable *variable, const char *prefix)
{
    const char *semantic = get_semantic(module, variable);
    return semantic && strncmp(semantic, prefix, strlen(prefix)) == 0;
}

/* glslang treats the system values that it does not know as varyings. */
static bool is_varying(ir_module *module, const ir_variable *variable, SpvStorageClass storage)
{
    return variable->storage == storage && !variable->removed && !is_built_in(variable) &&
           !has_semantic(module, variable, "SV_") && !has_semantic(module, variable, "VPOS0") &&
           !has_semantic(module, variable, "VFACE0");
}

bool may_feed_rasterizer(ir_module *module, const ir_variable *output)
{
    bool is_read = has_semantic(module, output, "POSITION0") || has_semantic(module, output, "PSIZE0") ||
                   has_semantic(module, output, "FOG0");
    array_each (other, &module->variables)
        if (is_read && (*other)->storage == SpvStorageClassOutput &&
            has_semantic(module, *other, "SV_POSITION0"))
            return false;
    return is_read;
}

static void pair_variables(struct boundary_builder *builder)
{
    struct stage_boundary *boundary = builder->boundary;
    struct arena *arena = boundary->program->arena;
    const struct name_list *keep = &boundary->program->options->keep;
    array_each (output, &boundary->producer->variables) {
        if (!is_varying(boundary->producer, *output, SpvStorageClassOutput))
            continue;
        bool pinned = !is_plain(*output) || may_feed_rasterizer(boundary->producer, *output);
        for (size_t i = 0; i < keep->count; i++)
            pinned |= output_has_name(boundary->producer, *output, keep->items[i]);
        array_push(arena, &boundary->varyings, (struct varying){.output = *output, .pinned = pinned});
    }
    array_each (input, &boundary->consumer->variables) {
        if (!is_varying(boundary->consumer, *input, SpvStorageClassInput))
            continue;
        struct varying *match = nullptr;
        array_each (varying, &boundary->varyings)
            if (!match && varying->output && !varying->input &&
                is_connected(boundary->consumer, varying->output, *input))
                match = varying;
        if (match) {
            match->input = *input;
            match->pinned |= !is_plain(*input);
        } else {
            array_push(arena, &boundary->varyings, (struct varying){.input = *input});
        }
    }
    array_each (varying, &boundary->varyings) {
        if (varying->output)
            builder->by_output[varying->output->id] = varying;
        if (varying->input)
            builder->by_input[varying->input->id] = varying;
    }
}

static bool get_part_key(const struct varying *varying, const ir_value *address, struct part_key *key)
{
    const ir_type *type = address->type;
    if (!varying->output || !type->components || type->bits != 32 || address->operand_count > MAX_INDICES)
        return false;
    *key = (struct part_key){{varying->output->id}};
    for (uint32_t i = 0; i < address->operand_count; i++) {
        double index;
        if (!ir_get_splat(address->operands[i], &index))
            return false;
        key->steps[i + 1] = (int64_t)index + 1;
    }
    return true;
}

static void add_write(struct boundary_builder *builder, struct varying *varying, ir_value *user,
                      ir_value *address)
{
    struct stage_boundary *boundary = builder->boundary;
    struct arena *arena = boundary->program->arena;
    if (user->op != IR_STORE) {
        varying->pinned = true;
        return;
    }
    array_push(arena, &varying->stores, user);
    struct part_key key;
    if (user->block != boundary->producer->body || !get_part_key(varying, address, &key) ||
        map_get(&builder->parts, &key, sizeof key)) {
        varying->is_irregular = true;
        return;
    }
    struct varying_part *part = arena_new(arena, struct varying_part, 1);
    part->store = user;
    *map_get_slot(&builder->parts, &key, sizeof key) = part;
    array_push(arena, &varying->parts, part);
}

static unsigned get_interpolation(const ir_value *address)
{
    if (ir_find_address_decoration(address, SpvDecorationFlat) || address->type->kind != IR_FLOAT)
        return FLAT;
    return (ir_find_address_decoration(address, SpvDecorationNoPerspective) ? NO_PERSPECTIVE : 0) |
           (ir_find_address_decoration(address, SpvDecorationCentroid) ? CENTROID : 0);
}

static void add_read(struct boundary_builder *builder, struct varying *varying, ir_value *user,
                     ir_value *address)
{
    const struct stage_boundary *boundary = builder->boundary;
    varying->first_use = varying->first_use ? varying->first_use : user;
    varying->exact |= user->exact;
    struct part_key key;
    struct varying_part *part = user->op == IR_READ && get_part_key(varying, address, &key)
                                    ? map_get(&builder->parts, &key, sizeof key)
                                    : nullptr;
    const ir_value *written = part ? part->store->operands[0] : nullptr;
    if (!written || part->read || written->type->kind != user->type->kind ||
        written->type->columns != user->type->columns ||
        (user->type->columns > 1 ? written->type != user->type : written->type->rows < user->type->rows)) {
        varying->is_irregular = true;
        return;
    }
    part->read = user;
    part->live = user->live;
    part->precision = address->precision;
    part->interpolation = get_interpolation(address);
    /* GL drivers disagree on which stage's qualifiers count. */
    if (boundary->consumer->dialect.api <= API_GLES && part->interpolation != get_interpolation(written))
        varying->is_irregular = true;
}

static void add_accesses(struct boundary_builder *builder, ir_module *module, struct varying **varyings,
                         typeof(add_read) *add)
{
    ir_each (address, module)
        if (address->op == IR_ADDRESS && varyings[address->variable->id])
            for (uint32_t u = 0; u < address->user_count; u++)
                add(builder, varyings[address->variable->id], address->users[u], address);
}

/* Built-in inputs, such as gl_FragCoord and gl_TexCoord, count against the limit on varyings. So do up to
 * eight clip and cull distances. */
static unsigned count_built_in_slots(const struct stage_boundary *boundary)
{
    unsigned slots = 0;
    array_each (input, &boundary->consumer->variables)
        if ((*input)->storage == SpvStorageClassInput && is_built_in(*input))
            slots += count_type_slots((*input)->type);
    bool clips = false;
    ir_each (address, boundary->producer) {
        const struct ir_decoration *built_in =
            address->op == IR_ADDRESS ? ir_find_address_decoration(address, SpvDecorationBuiltIn) : nullptr;
        clips |= built_in && (built_in->words[0] == SpvBuiltInClipDistance ||
                              built_in->words[0] == SpvBuiltInCullDistance);
    }
    return slots + (clips ? 2 : 0);
}

static bool has_aliased_locations(const struct stage_boundary *boundary)
{
    ir_module *producer = boundary->producer, *consumer = boundary->consumer;
    uint64_t supplied = 0, unmatched = 0;
    array_each (varying, &boundary->varyings) {
        const ir_variable *output = varying->output, *input = varying->input;
        if (consumer->dialect.api == API_DIRECT3D) {
            supplied |= output ? get_texcoord_mask(producer, output) : 0;
            unmatched |= output ? 0 : get_texcoord_mask(consumer, input);
            continue;
        }
        supplied |= output ? get_location_mask(output) : 0;
        unmatched |= !output && varying->first_use ? get_location_mask(input) : 0;
        if (output && varying->first_use && consumer->dialect.api == API_VULKAN &&
            count_type_slots(get_varying_type(consumer, input)) >
                count_type_slots(get_varying_type(producer, output)))
            return true;
    }
    return supplied & unmatched;
}

struct stage_boundary *find_boundary(struct program *program, enum stage producer)
{
    struct arena *arena = program->arena;
    struct stage_boundary *boundary = arena_new(arena, struct stage_boundary, 1);
    boundary->program = program;
    boundary->producer = program->stages[producer].module;
    boundary->consumer = program->stages[find_next_stage(program, producer)].module;
    struct boundary_builder builder = {
        .boundary = boundary,
        .by_output = arena_new(arena, struct varying *, boundary->producer->variables.count),
        .by_input = arena_new(arena, struct varying *, boundary->consumer->variables.count),
        .parts = {.arena = arena},
    };
    pair_variables(&builder);
    add_accesses(&builder, boundary->producer, builder.by_output, add_write);
    add_accesses(&builder, boundary->consumer, builder.by_input, add_read);

    boundary->parts_by_read = arena_new(arena, struct varying_part *, boundary->consumer->value_count);
    array_each (varying, &boundary->varyings) {
        varying->is_irregular |= producer != STAGE_VERTEX || boundary->consumer->stage != STAGE_FRAGMENT;
        if (varying_is_free(varying))
            array_each (part, &varying->parts)
                if ((*part)->read)
                    boundary->parts_by_read[(*part)->read->id] = *part;
    }
    boundary->built_in_slots = count_built_in_slots(boundary);
    /* Direct3D 9 clamps colors, supplies missing inputs, and replaces coordinates on point sprites. */
    const struct dialect *dialect = &boundary->consumer->dialect;
    boundary->aliased = (dialect->api == API_DIRECT3D && !dialect_has_version(dialect, 0, 0, 40)) ||
                        has_aliased_locations(boundary);
    return boundary;
}
