/* Reads the modules of one program and runs the passes on them. */
#include "driver/library/job.h"

#include "driver/frontend/glsl/glsl.h"
#include "passes/pipeline.h"
#include "passes/program/facts/facts.h"
#include "passes/program/stage_boundary.h"

struct module_reader {
    struct job *job;
    struct job_unit *unit;
    struct ir_types *types;
};

/* Returns the rules to run. The passes have only an `only` list, so --enable is merged into it. */
static struct name_list get_enabled_rules(struct arena *arena, const shaderhone_options *options)
{
    struct name_list only = make_name_list(options->only), enable = make_name_list(options->enable);
    if (!enable.count)
        return only;
    ARRAY(const char *) names = {};
    shaderhone_rule rule;
    for (size_t i = 0; !only.count && shaderhone_rule_at(i, &rule); i++)
        if (!rule.off_by_default)
            array_push(arena, &names, rule.name);
    for (size_t i = 0; i < only.count + enable.count; i++)
        array_push(arena, &names, i < only.count ? only.items[i] : enable.items[i - only.count]);
    return (struct name_list){names.items, names.count};
}

/* Turns off the options that some stage of `group` does not support. */
static void restrict_options(struct job *job, const struct job_group *group, struct pass_options *options)
{
    size_t stage_count = 0;
    group_each_unit (unit, group) {
        stage_count++;
        options->link &= unit->module != nullptr;
        options->always_emit |= unit_must_be_written(job, unit);
    }
    options->link &= stage_count > 1;
    const struct job_unit *vertex = group->units[STAGE_VERTEX];
    if (!options->pack_attributes || !vertex || vertex->skip_reason || !unit_may_run_original(job, vertex))
        return;
    options->pack_attributes = false;
    job_log(job, options->shared_layout ? SHADERHONE_WARNING : SHADERHONE_NOTE, get_unit_location(vertex),
            "pack-attributes",
            "attributes are not packed: the code depends on a driver's macros, so the original may run");
}

struct pass_options *group_make_options(struct job *job, const struct job_group *group)
{
    const shaderhone_options *requested = &job->request->options;
    struct pass_options *options = arena_new(job->arena, struct pass_options, 1);
    *options = (struct pass_options){
        .target = target_find(requested->target),
        .only = get_enabled_rules(job->arena, requested),
        .disable = make_name_list(requested->disable),
        .keep = make_name_list(requested->keep),
        .link = requested->link,
        .host = requested->host,
        .pack_attributes = requested->pack_attributes,
        .reorder_position = requested->reorder_position,
        .exact = requested->exact,
        .explicit_fp16 = requested->explicit_fp16,
        .lookup_textures = requested->lookup_textures,
        .strict_facts = requested->strict_facts,
        .suggest = job->request->command == SHADERHONE_DIFF,
        .max_error = requested->max_error,
        .vertex_ratio = requested->vertex_ratio,
        .shared_layout = job_get_shared_layout(job),
        .facts = group->facts,
    };
    options->has_host_binding =
        requested->host_binding &&
        parse_host_binding(requested->host_binding, &options->host_set, &options->host_binding);
    restrict_options(job, group, options);
    return options;
}

static void read_unit(void *data)
{
    struct module_reader *reader = data;
    struct job_unit *unit = reader->unit;
    shaderhone_command command = reader->job->request->command;
    struct ir_read_options options = {
        .entry = unit->language == SHADERHONE_SPIRV ? unit->source->entry : nullptr,
        .dialect = unit->lowered->dialect,
        .types = reader->types,
    };
    options.dialect.fixed_output = unit->skip_reason && command == SHADERHONE_OPTIMIZE;
    unit->module = ir_read(reader->job->arena, unit->lowered->words, unit->lowered->word_count, &options);
    if (unit->language == SHADERHONE_GLSL)
        glsl_mark_lowp(unit->lowered, unit->module);
    reader->types = unit->module->types;
}

/* Appends `reason` to any earlier one, so that both are reported. */
static void add_skip_reason(struct job *job, struct job_unit *unit, const char *reason)
{
    if (!unit->skip_reason)
        unit->skip_reason = arena_printf(job->arena, "%s", reason);
    else if (!strstr(unit->skip_reason, reason))
        unit->skip_reason = arena_printf(job->arena, "%s; %s", unit->skip_reason, reason);
}

static void read_units(struct job *job, struct job_group *group)
{
    struct module_reader reader = {.job = job};
    group_each_unit (unit, group) {
        reader.unit = unit;
        unit->group = group;
        unit->module = nullptr;
        unit->output = nullptr;
        const char *failure = nullptr;
        if (job->request->previous_failure)
            add_skip_reason(job, unit, job->request->previous_failure);
        else if (unit->lowered->words)
            failure = arena_try(job->arena, read_unit, &reader);
        if (failure && !unit->skip_reason)
            unit->skip_reason = arena_printf(job->arena, "%s", failure);
    }
}

static bool collect_facts(struct job *job, struct job_group *group)
{
    const shaderhone_options *options = &job->request->options;
    struct facts *facts = group->facts = facts_create(job->arena, group->name);
    each_of (file, options, facts)
        facts_add_file(facts, file->name, file->data, file->size);
    group_each_unit (unit, group)
        array_each (pragma, &unit->lowered->unit.pragmas)
            facts_add_pragma(facts, unit->lowered->stage, pragma->source_location.file,
                             pragma->source_location.line, pragma->text);
    group_each_unit (unit, group)
        if (unit->module)
            facts_match(facts, unit->module);
    array_each (error, &facts->errors)
        job_log(job, SHADERHONE_ERROR, (struct source_location){error->file, error->line, 0}, "facts", "%s",
                error->message);
    return !facts->errors.count;
}

static void run_pipeline(void *program)
{
    pipeline_run(program);
}

static void run_advice(void *program)
{
    pipeline_advise(program);
}

/* Runs before the passes remove outputs. A stage without a module is assumed to have every output. */
static void find_kept_outputs(struct job *job, struct job_group *group)
{
    struct name_list keep = make_name_list(job->request->options.keep);
    group->has_kept_output = arena_new(job->arena, bool, keep.count);
    group_each_unit (unit, group)
        for (size_t i = 0; unit->lowered->stage < STAGE_FRAGMENT && i < keep.count; i++)
            group->has_kept_output[i] |= !unit->module || module_has_output(unit->module, keep.items[i]);
}

bool group_read_modules(struct job *job, struct job_group *group)
{
    read_units(job, group);
    find_kept_outputs(job, group);
    return collect_facts(job, group);
}

bool group_run_passes(struct job *job, struct job_group *group)
{
    const struct pass_options *options = group_make_options(job, group);
    struct program *program = arena_new(job->arena, struct program, 1);
    const char *host_name = job->request->options.host_name;
    *program = (struct program){
        .arena = job->arena, .options = options, .name = host_name ? host_name : group->name};
    group_each_unit (unit, group)
        program->stages[unit->lowered->stage].module = unit->module;

    const char *failure =
        arena_try(job->arena, job->request->command == SHADERHONE_CHECK ? run_advice : run_pipeline, program);
    group->program = failure ? nullptr : program;
    group_each_unit (unit, group) {
        const struct program_stage *stage = &program->stages[unit->lowered->stage];
        unit->module = failure ? nullptr : stage->module;
        unit->summary->cost_before = unit->summary->cost_after = stage->cost_before;
        if (failure)
            add_skip_reason(job, unit, failure);
    }
    return !failure;
}
