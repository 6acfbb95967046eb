/* Checks that linked stages agree on their varyings. */
#include "passes/varyings/internal.h"
#include "passes/varyings/varyings.h"

static const char *const stage_names[STAGE_COUNT] = {"vertex", "tessellation control",
                                                     "tessellation evaluation", "geometry"};

static bool are_compatible(enum api api, const ir_type *written, const ir_type *read)
{
    if (api == API_GL || api == API_GLES)
        return have_same_shape(written, read);
    /* Other APIs match slots, not variables, and an input may have fewer components than its output. */
    if (written->columns != 1 || read->columns != 1 || !written->components || !read->components)
        return true;
    return written->kind == read->kind && written->rows >= read->rows;
}

static bool is_flat(const ir_variable *variable)
{
    return ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationFlat);
}

static const char *describe_mismatch(const struct stage_boundary *boundary, const struct varying *varying)
{
    struct arena *arena = boundary->program->arena;
    ir_module *consumer = boundary->consumer;
    const char *stage = stage_names[boundary->producer->stage];
    if (!varying->output)
        return arena_printf(arena, "is not an output of the %s stage", stage);
    const ir_type *written = get_varying_type(boundary->producer, varying->output);
    const ir_type *read = get_varying_type(consumer, varying->input);
    if (!are_compatible(consumer->dialect.api, written, read))
        return read->kind == IR_STRUCT ? arena_printf(arena, "has different members in the %s stage", stage)
                                       : arena_printf(arena, "is %s here but %s in the %s stage",
                                                      ir_get_type_name(consumer, read),
                                                      ir_get_type_name(consumer, written), stage);
    if (consumer->dialect.api == API_GLES && is_flat(varying->input) != is_flat(varying->output))
        return arena_printf(arena, "is flat %s in the %s stage",
                            is_flat(varying->input) ? "here but not" : "only", stage);
    return nullptr;
}

bool check_linked_stages(struct program *program)
{
    bool all_match = true;
    for (enum stage stage = STAGE_VERTEX; stage < STAGE_FRAGMENT; stage++) {
        if (!has_next_stage(program, stage))
            continue;
        const struct stage_boundary *boundary = find_boundary(program, stage);
        array_each (varying, &boundary->varyings) {
            const char *cause =
                varying->first_use && !boundary->aliased ? describe_mismatch(boundary, varying) : nullptr;
            if (!cause)
                continue;
            all_match = false;
            const char *name = get_varying_name(boundary->consumer, varying->input);
            program_report(program, boundary->consumer,
                           (struct finding){
                               .kind = FINDING_ERROR,
                               .rule = &varying_rules[RULE_MISMATCH],
                               .source_location = varying->first_use->source_location,
                               .message = arena_printf(program->arena, "the varying '%s' %s", name, cause)});
        }
    }
    return all_match;
}
