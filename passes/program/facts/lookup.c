/* Names what a module declares and reads, and finds the matching lines. */
#include "passes/program/facts/statement.h"
#include "passes/support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARRAY_DEPTH = 8 };

static const struct fact no_facts;

/* A variable, and the members and indices selected so far. */
struct fact_path {
    const ir_variable *variable; /* null if facts cannot describe it */
    const ir_type *type;
    const char *suffix;
    bool built_in;
    bool inside_leaf; /* it selects a column or component */
    uint32_t array_length;
    uint32_t lengths[MAX_ARRAY_DEPTH];
    unsigned array_depth;
};

static int get_subject(const ir_module *module, const ir_variable *variable)
{
    const ir_type *type = ir_strip_arrays(variable->type);
    if (variable->added)
        return -1;
    switch (variable->storage) {
    case SpvStorageClassUniform:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        return ir_find_decoration(&type->decorations, IR_NO_MEMBER, SpvDecorationBufferBlock) ? -1
                                                                                              : FACT_UNIFORM;
    case SpvStorageClassInput: return module->stage == STAGE_VERTEX ? FACT_ATTRIBUTE : FACT_VARYING;
    case SpvStorageClassOutput: return module->stage == STAGE_FRAGMENT ? FACT_TARGET : FACT_VARYING;
    default: return -1;
    }
}

static struct fact_path get_variable_path(const ir_module *module, const ir_variable *variable)
{
    const char *name = variable->name ? variable->name : "";
    bool is_color = strcmp(name, "gl_FragColor") == 0 || strcmp(name, "gl_FragData") == 0;
    bool built_in = strncmp(name, "gl_", 3) == 0 ||
                    ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationBuiltIn);
    return (struct fact_path){.variable = get_subject(module, variable) < 0 ? nullptr : variable,
                              .type = variable->type,
                              .suffix = "",
                              .built_in = built_in && !is_color};
}

/* Appends `index` to `path`. A negative `index` is dynamic. */
static struct fact_path extend_path(struct arena *arena, struct fact_path path, int64_t index)
{
    const ir_type *type = path.type;
    if (!path.variable)
        return path;
    if (type->kind == IR_STRUCT) {
        const char *member = type->members[index].name;
        path.suffix = arena_printf(arena, "%s.%s", path.suffix, member ? member : "");
        path.built_in |= ir_find_decoration(&type->decorations, (int)index, SpvDecorationBuiltIn) != nullptr;
        path.type = type->members[index].type;
    } else if (type->kind == IR_ARRAY) {
        path.suffix = index < 0 ? arena_printf(arena, "%s[]", path.suffix)
                                : arena_printf(arena, "%s[%lld]", path.suffix, (long long)index);
        path.array_length = type->length;
        if (path.array_depth < MAX_ARRAY_DEPTH)
            path.lengths[path.array_depth++] = type->length;
        path.type = type->element;
    } else {
        path.inside_leaf = true;
    }
    return path;
}

/* A specialization constant is a uniform that wildcards do not match. */
static struct fact_path get_spec_path(const ir_module *module, const ir_value *constant)
{
    if (!constant->name ||
        !ir_find_decoration(&constant->opaque->decorations, IR_NO_MEMBER, SpvDecorationSpecId))
        return (struct fact_path){};
    ir_variable *uniform = arena_new(module->arena, ir_variable, 1);
    *uniform = (ir_variable){
        .name = constant->name, .type = constant->type, .storage = SpvStorageClassUniformConstant};
    return (struct fact_path){.variable = uniform, .type = constant->type, .suffix = "", .built_in = true};
}

static bool is_instruction(const ir_value *value, SpvOp opcode)
{
    return value->op == IR_OPAQUE_PURE && value->opaque->opcode == opcode;
}

static struct fact_path get_path(ir_module *module, const ir_value *value)
{
    if (value->op == IR_MEMBER)
        return extend_path(module->arena, get_path(module, ir_get_operand(value, 0)), value->index);
    if (value->op == IR_READ || value->op == IR_LOAD || value->op == IR_STORE || value->op == IR_TEXTURE ||
        is_instruction(value, SpvOpSampledImage) || is_instruction(value, SpvOpImage))
        return get_path(module, ir_get_operand(value, 0));
    if (value->op == IR_SPEC)
        return get_spec_path(module, value);
    if (value->op != IR_ADDRESS)
        return (struct fact_path){};
    struct fact_path path = get_variable_path(module, value->variable);
    for (unsigned i = 0; i < value->operand_count; i++) {
        double index;
        bool is_constant = ir_get_constant(ir_get_operand(value, i), 0, &index);
        path = extend_path(module->arena, path, is_constant ? (int64_t)index : -1);
    }
    return path;
}

/* `path` must end at a scalar, vector, matrix or handle. */
static struct fact_item get_item(const ir_module *module, const struct fact_path *path)
{
    const ir_variable *variable = path->variable;
    const ir_type *type = path->type, *block = ir_strip_arrays(variable->type);
    bool anonymous = !variable->name || !*variable->name;
    struct fact_item item = {
        .subject = (enum fact_subject)get_subject(module, variable),
        .name = anonymous ? path->suffix + (*path->suffix == '.')
                          : arena_printf(module->arena, "%s%s", variable->name, path->suffix),
        .kind = type->kind,
        .components = type->components,
        .is_matrix = type->columns > 1,
        .is_built_in = path->built_in,
        .array_length = path->array_length,
    };
    if (block->name && ir_find_decoration(&block->decorations, IR_NO_MEMBER, SpvDecorationBlock))
        item.alias = arena_printf(module->arena, "%s%s", block->name, path->suffix);
    if (type->kind == IR_HANDLE) {
        bool is_image = type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampledImage;
        item.subject = FACT_TEXTURE;
        item.kind = is_image ? ir_get_image_type(type)->element->kind : IR_FLOAT;
        item.components = 4;
        item.is_matrix = false;
    }
    return item;
}

static struct name_match match_line(const struct facts *facts, const struct fact_line *line, enum stage stage,
                                    const struct fact_item *item)
{
    if (!(line->stages & 1u << stage) || line->statement->subject != item->subject)
        return (struct name_match){};
    return match_item(facts->arena, line->statement->names, item);
}

static void imply_format_range(struct fact *fact)
{
    if (!fact->format || (fact->format->kind != TEXEL_UNORM && fact->format->kind != TEXEL_SNORM))
        return;
    ir_each_component (component, 0xfu & ~fact->ranged_components) {
        fact->low[component] = fact->format->kind == TEXEL_SNORM ? -1 : 0;
        fact->high[component] = 1;
    }
    fact->ranged_components = 0xf;
}

static const struct fact *get_item_facts(const struct facts *facts, enum stage stage,
                                         const struct fact_item *item)
{
    const char *key = arena_printf(facts->arena, "%d %d %d %u %s %s", stage, item->subject, item->kind,
                                   item->components, item->name, item->alias ? item->alias : "");
    void **cached = map_get_slot(facts->cache, key, strlen(key));
    if (*cached)
        return *cached;
    struct fact *fact = *cached = arena_new(facts->arena, struct fact, 1);
    array_each (line, &facts->lines) {
        struct name_match match = match_line(facts, line, stage, item);
        if (match.kind && !check_statement(line->statement, item, &match))
            apply_statement(line->statement, item, &match, fact);
    }
    imply_format_range(fact);
    return fact;
}

/* Returns the range that covers every component of `common`. */
static const struct fact *get_common_range(struct arena *arena, const struct fact *common,
                                           const ir_type *type)
{
    if (common->ranged_components != ir_get_full_mask(type))
        return &no_facts;
    struct fact *part = arena_new(arena, struct fact, 1);
    part->ranged_components = common->ranged_components;
    double low = INFINITY, high = -INFINITY;
    for (unsigned component = 0; component < type->components; component++) {
        low = fmin(low, common->low[component]);
        high = fmax(high, common->high[component]);
    }
    ir_each_component (component, part->ranged_components) {
        part->low[component] = low;
        part->high[component] = high;
    }
    return part;
}

static const struct fact *get_path_facts(const struct facts *facts, ir_module *module, struct fact_path path)
{
    while (path.variable && path.type->kind == IR_ARRAY)
        path = extend_path(module->arena, path, -1);
    if (!path.variable || path.type->kind == IR_STRUCT)
        return &no_facts;
    struct fact_item item = get_item(module, &path);
    const struct fact *fact = get_item_facts(facts, module->stage, &item);
    return path.inside_leaf ? get_common_range(facts->arena, fact, path.type) : fact;
}

const struct fact *facts_get(const struct facts *facts, ir_module *module, const ir_value *value)
{
    if (!facts || !facts->lines.count)
        return &no_facts;
    if (value->op == IR_TEXTURE)
        value = ir_get_operand(value, 0);
    const struct fact *fact = get_path_facts(facts, module, get_path(module, value));
    if (!is_instruction(value, SpvOpSampledImage))
        return fact;
    const struct fact *sampler = get_path_facts(facts, module, get_path(module, ir_get_operand(value, 1)));
    struct fact *both = arena_copy(facts->arena, fact, sizeof *fact);
    /* The sampler's state overrides what a wildcard set on the texture. */
    both->filter = sampler->filter;
    both->wrap = sampler->wrap;
    return both;
}

const struct fact *facts_get_variable(const struct facts *facts, ir_module *module,
                                      const ir_variable *variable)
{
    return facts && facts->lines.count ? get_path_facts(facts, module, get_variable_path(module, variable))
                                       : &no_facts;
}

const struct fact *facts_get_by_name(const struct facts *facts, enum stage stage, enum fact_subject subject,
                                     const char *name, unsigned components)
{
    struct fact_item item = {subject, name, .kind = IR_FLOAT, .components = components,
                             .is_matrix = components > 4};
    return facts && components && components <= IR_MAX_COMPONENTS ? get_item_facts(facts, stage, &item)
                                                                  : &no_facts;
}

int facts_find_axis(const struct fact *fact, unsigned component, enum fact_measure measure,
                    const char *texture)
{
    const char *textures = component < 4 ? fact->measures[measure][component].textures : nullptr;
    return textures && match_name(textures, texture) ? fact->measures[measure][component].axis : -1;
}

const char *facts_print_subject(ir_module *module, const ir_value *value)
{
    struct fact_path path = get_path(module, value);
    if (!path.variable || path.built_in || path.type->kind == IR_STRUCT || path.type->kind == IR_ARRAY)
        return nullptr;
    struct fact_item item = get_item(module, &path);
    struct text text = {.arena = module->arena};
    text_printf(&text, "%s ", fact_subject_words[item.subject]);
    for (const char *c = item.name; *c; c++)
        text_printf(&text, "%c%s", *c, c[0] == '[' && c[1] == ']' ? "*" : "");
    return text_get_string(&text);
}

static bool are_indices_valid(const struct fact_path *path, const struct name_match *match)
{
    unsigned depth = 0;
    for (size_t i = 0; i < match->pattern_size && depth < path->array_depth; i++) {
        if (match->pattern[i] != '[')
            continue;
        uint32_t length = path->lengths[depth++];
        if (length && strtoul(match->pattern + i + 1, nullptr, 10) >= length)
            return false;
    }
    return true;
}

static void match_path(struct facts *facts, ir_module *module, struct fact_path path)
{
    while (path.variable && path.type->kind == IR_ARRAY)
        path = extend_path(module->arena, path, -1);
    for (uint32_t i = 0; path.variable && path.type->kind == IR_STRUCT && i < path.type->length; i++)
        match_path(facts, module, extend_path(module->arena, path, i));
    if (!path.variable || path.type->kind == IR_STRUCT)
        return;
    struct fact_item item = get_item(module, &path);
    array_each (line, &facts->lines) {
        struct name_match match = match_line(facts, line, module->stage, &item);
        if (!match.kind || !are_indices_valid(&path, &match))
            continue;
        const char *mismatch = check_statement(line->statement, &item, &match);
        if (mismatch && !match.wildcard)
            facts_add_error(facts, line,
                            arena_printf(facts->arena, "`%s` has type %s: %s", item.name,
                                         ir_get_type_name(module, path.type), mismatch));
        line->matched |= !mismatch || !match.wildcard;
    }
}

bool facts_match(struct facts *facts, ir_module *module)
{
    size_t errors = facts->errors.count;
    if (!facts->lines.count)
        return true;
    array_each (variable, &module->variables)
        match_path(facts, module, get_variable_path(module, *variable));
    array_each (constant, &module->specs)
        match_path(facts, module, get_spec_path(module, *constant));
    array_each (line, &facts->lines)
        if (line->is_pragma && line->stages & 1u << module->stage && !line->matched)
            facts_add_error(
                facts, line,
                arena_printf(facts->arena, "this shader has no %s `%s` that the pragma could describe",
                             fact_subject_words[line->statement->subject], line->statement->names));
    return facts->errors.count == errors;
}
