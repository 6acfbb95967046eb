#include "passes/verify/self_check.h"

#include "passes/analysis/range/range.h"
#include "passes/program/host_plan.h"
#include "passes/program/vertex_layout.h"
#include "passes/support/text.h"
#include "passes/verify/accuracy.h"
#include "passes/verify/directed_inputs.h"

enum { BASE_STEP_LIMIT = 10000, CORNERS = 3 };
/* Directed runs continue until the source has evaluated STEP_BUDGET values, within the count limits. */
enum { STEP_BUDGET = 4000, MIN_RUNS = TARGET_KIND_COUNT, RUNS_PER_SITE = TARGET_KIND_COUNT };

/* The program before or after the passes. */
struct program_version {
    ir_module *modules[STAGE_COUNT];
    struct interpreter *interpreters[STAGE_COUNT];
    struct shader_inputs inputs;
};

struct checker {
    struct program *program;
    struct program_version before, after;
    bool is_linked; /* the fragment shader reads what the vertex shader wrote */
    bool has_half_values, is_position_reordered;
    unsigned stages; /* mask of the stages that are present and not too long to run */
    size_t step_count;
    struct map registry;
    struct host_machine *machine;
    const char **element_names; /* of the plan's inputs, then its outputs */
};

static ir_type make_type(enum ir_kind kind, unsigned rows, unsigned columns)
{
    return (ir_type){
        .kind = kind, .bits = 32, .rows = rows, .columns = columns, .components = rows * columns};
}

static void name_host_elements(struct checker *check)
{
    struct arena *arena = check->program->arena;
    ARRAY(const char *) names = {};
    array_each (input, &check->program->host->inputs)
        for (uint32_t element = 0; !input->is_table && element < host_count_elements(input); element++)
            array_push(arena, &names, host_get_element_name(arena, input, element));
    array_each (output, &check->program->host->outputs)
        for (uint32_t element = 0; element < output->length; element++)
            array_push(arena, &names, arena_printf(arena, "%s[%u]", output->name, element));
    check->element_names = names.items;
}

static void set_derived_uniforms(struct checker *check)
{
    const struct host_plan *plan = check->program->host;
    const char **name = check->element_names;
    for (size_t i = 0; i < plan->inputs.count; i++) {
        const struct host_input *input = &plan->inputs.items[i];
        ir_type type = input->transposed ? make_type(input->kind, input->columns, input->rows)
                                         : make_type(input->kind, input->rows, input->columns);
        for (uint32_t element = 0; !input->is_table && element < host_count_elements(input); element++) {
            ir_scalar components[IR_MAX_COMPONENTS],
                *to = check->machine->inputs[i] + element * type.components;
            inputs_get(&check->before.inputs, (struct input_name){.subject = FACT_UNIFORM, .name = *name++},
                       &type, 0, components);
            for (unsigned component = 0; component < type.components; component++)
                to[host_map_component(input, component)] = components[component];
        }
    }
    host_run(check->machine);
    for (size_t i = 0; i < plan->outputs.count; i++)
        for (uint32_t element = 0; element < plan->outputs.items[i].length; element++)
            inputs_override(&check->after.inputs, FACT_UNIFORM, *name++,
                            check->machine->outputs[i] + 4 * element, 4);
}

/* Omits the rounding to the vertex format, so that a comparison sees only errors of the rewrite. */
static void set_packed_attributes(struct checker *check, unsigned vertex)
{
    struct vertex_layout *layout = check->program->attributes;
    ir_scalar(*values)[4] = arena_alloc(check->program->arena, layout->sources.count, sizeof(*values));
    for (size_t i = 0; i < layout->sources.count; i++) {
        const struct vertex_source *source = &layout->sources.items[i];
        ir_type type = make_type(source->kind, source->components, 1);
        inputs_get(&check->before.inputs, (struct input_name){STAGE_VERTEX, FACT_ATTRIBUTE, source->name},
                   &type, vertex, values[i]);
        float original[4] = {(float)values[i][0].f, (float)values[i][1].f, (float)values[i][2].f,
                             (float)values[i][3].f};
        for (unsigned component = 0; vertex_source_is_encoded(source) && component < 4; component++)
            if (source->used >> component & 1)
                values[i][component].f = vertex_encode_component(source, component, original);
    }
    array_each (attribute, &layout->attributes) {
        ir_scalar packed[4];
        for (unsigned i = 0; i < attribute->count; i++)
            packed[i] = values[attribute->components[i].source][attribute->components[i].component];
        inputs_override(&check->after.inputs, FACT_ATTRIBUTE, attribute->name, packed, attribute->count);
    }
}

static struct run_result run_module(struct checker *check, struct program_version *version, enum stage stage,
                                    struct invocation invocation)
{
    bool is_after = version == &check->after;
    if (is_after && stage == STAGE_VERTEX && check->program->attributes)
        set_packed_attributes(check, invocation.vertex);
    if (!version->interpreters[stage])
        version->interpreters[stage] = interpreter_create(version->modules[stage]);
    invocation.inputs = &version->inputs;
    invocation.step_limit =
        (BASE_STEP_LIMIT + 2 * version->modules[stage]->values.count) * (is_after ? 16 : 1);
    struct run_result outcome = interpreter_run(version->interpreters[stage], &invocation);
    check->step_count += is_after ? 0 : outcome.step_count;
    return outcome;
}

static struct run_result run_stage(struct checker *check, struct program_version *version, enum stage stage,
                                   struct invocation invocation)
{
    struct run_result triangle[CORNERS];
    if (stage != STAGE_FRAGMENT || !check->is_linked)
        return run_module(check, version, stage, invocation);
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        struct invocation vertex = invocation;
        vertex.vertex = corner;
        vertex.noise_seed *= corner + 1;
        triangle[corner] = run_module(check, version, STAGE_VERTEX, vertex);
        if (triangle[corner].status != RUN_FINISHED ||
            (version == &check->before && triangle[corner].violates_facts))
            return triangle[corner];
    }
    invocation.triangle = triangle;
    return run_module(check, version, stage, invocation);
}

static struct run_result run_source(void *data, enum stage stage, struct invocation invocation)
{
    struct checker *check = data;
    return run_stage(check, &check->before, stage, invocation);
}

static const char *check_stage(struct checker *check, enum stage stage, struct invocation invocation)
{
    struct comparison comparison = {check->program, stage, invocation, .run_source = run_source,
                                    .data = check};
    comparison.source = run_source(check, stage, invocation);
    if (comparison.source.status == RUN_TOO_LONG && !check->before.inputs.seed)
        check->stages &= ~(1u << stage);
    if (comparison.source.status == RUN_TOO_LONG || comparison.source.status == RUN_UNDEFINED ||
        comparison.source.violates_facts)
        return nullptr;
    comparison.output = run_stage(check, &check->after, stage, invocation);
    return compare_accuracy(&comparison);
}

/* Compares the stages in `stages` on the current inputs, which `description` names for the message. */
static const char *check_inputs(struct checker *check, unsigned stages, struct invocation invocation,
                                const char *description)
{
    check->before.inputs.fits_half = check->after.inputs.fits_half = invocation.round_mediump;
    if (check->program->host)
        set_derived_uniforms(check);
    ir_each_component (stage, stages & check->stages) {
        const char *difference = check_stage(check, stage, invocation);
        if (difference)
            return arena_printf(check->program->arena, "on %s inputs%s, %s", description,
                                invocation.round_mediump ? " at half precision" : "", difference);
    }
    return nullptr;
}

static void select_inputs(struct checker *check, enum input_style style, uint64_t seed)
{
    check->before.inputs.style = check->after.inputs.style = style;
    check->before.inputs.seed = check->after.inputs.seed = seed;
}

static const char *check_seeded_inputs(struct checker *check)
{
    static const char *const styles[INPUT_STYLE_COUNT] = {"typical", "signed", "partly zero"};
    const char *difference = nullptr;
    for (enum input_style style = 0; style < INPUT_STYLE_COUNT && !difference; style++) {
        select_inputs(check, style, 0);
        for (int half = 0; half <= check->has_half_values && !difference; half++)
            difference = check_inputs(check, ~0u, (struct invocation){.round_mediump = half}, styles[style]);
    }
    return difference;
}

static bool has_rewrites(const struct program *program)
{
    array_each (finding, &program->findings)
        if (finding->kind == FINDING_REWRITE)
            return true;
    return false;
}

static const char *check_directed_inputs(struct checker *check, enum stage stage, unsigned run_count)
{
    static const char *const kinds[TARGET_KIND_COUNT] = {"cancelling", "zero",     "huge",
                                                         "tiny",       "constant", "extreme"};
    /* Without findings, the two modules are unrelated and share no value ids. */
    struct test_sites sites = find_test_sites(
        check->before.modules[stage], has_rewrites(check->program) ? check->after.modules[stage] : nullptr);
    /* --reorder-position accepts that the translations in the position's matrices cancel in another order,
     * also for outputs that share values with the position. */
    check->is_position_reordered |= check->program->options->reorder_position && sites.has_position;
    if (check->is_position_reordered && (stage != STAGE_FRAGMENT || check->is_linked))
        return nullptr;
    unsigned stages = 1u << stage | (check->is_linked ? 1u << STAGE_FRAGMENT : 0);
    size_t max_runs = run_count ? run_count : RUNS_PER_SITE * (sites.sums.count + sites.operations.count);
    const char *difference = nullptr;
    check->step_count = 0;
    for (unsigned run = 0; run < max_runs && !difference; run++) {
        if (!run_count && run >= MIN_RUNS && check->step_count > STEP_BUDGET)
            break;
        enum target_kind kind = run % TARGET_KIND_COUNT;
        unsigned round = run / TARGET_KIND_COUNT;
        /* Each run has its own seed, since the registry stores targets by seed. */
        select_inputs(check, round % 4 == 3 ? INPUTS_SIGNED : INPUTS_TYPICAL,
                      (uint64_t)stage << 32 | (run + 1));
        struct invocation invocation = {.round_mediump = check->has_half_values && (round + kind) % 2,
                                        .flushes_denormals = true};
        if (direct_inputs(&check->before.inputs, &sites, kind, round))
            difference = check_inputs(check, stages, invocation, kinds[kind]);
    }
    return difference;
}

const char *self_check_run_directed(struct program *program, unsigned run_count)
{
    struct checker check = {.program = program, .registry.arena = program->arena};
    unsigned present = 0;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const struct program_stage *from = &program->stages[stage];
        if (!from->module || !from->original)
            continue;
        check.before.modules[stage] = from->original;
        check.after.modules[stage] = from->module;
        present |= 1u << stage;
        check.stages |= (unsigned)(from->module != from->original) << stage;
        ir_each (value, from->module)
            check.has_half_values |=
                value->type->kind == IR_FLOAT && value->block && has_half_precision(from->module, value);
    }
    check.is_linked = program->options->link && present == (1u << STAGE_VERTEX | 1u << STAGE_FRAGMENT);
    check.stages |= check.is_linked ? 1u << STAGE_FRAGMENT : 0;
    if (program->host) {
        check.machine = host_create_machine(program->arena, program->host);
        name_host_elements(&check);
    }
    check.before.inputs = (struct shader_inputs){.facts = program->options->facts,
                                                 .stages = check.before.modules,
                                                 .overrides.arena = program->arena,
                                                 .registry = &check.registry};
    check.after.inputs = check.before.inputs;
    check.after.inputs.host = program->host;

    const char *difference = check_seeded_inputs(&check);
    ir_each_component (stage, check.stages)
        difference = difference ? difference : check_directed_inputs(&check, stage, run_count);
    return difference;
}

const char *self_check_program(struct program *program)
{
    return self_check_run_directed(program, 0);
}
