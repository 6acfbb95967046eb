/* Converts the IR back to source or SPIR-V, with the back end that each unit needs. */
#include "driver/library/job.h"

#include "driver/backend/emit/verify.h"
#include "driver/backend/glsl/emit.h"
#include "driver/backend/hlsl/assemble.h"
#include "driver/backend/translate/translate.h"

/* The units of one output: several only for the entry points of an HLSL file. */
struct output_emitter {
    struct job *job;
    struct job_unit **units;
    size_t count;
    const char *output;
    size_t size;
};

static const struct program_stage *get_unit_stage(const struct job_unit *unit)
{
    return &unit->group->program->stages[unit->lowered->stage];
}

static bool is_rewritten(const struct job_unit *unit)
{
    if (unit->skip_reason || !unit->group->program || !get_unit_stage(unit)->rewritten)
        return false;
    const struct program_stage *stage = get_unit_stage(unit);
    bool is_optional = !stage->must_emit && !unit->group->program->options->always_emit;
    return !is_optional || !hlsl_may_exceed_slots(stage->original, stage->module);
}

static const char *emit_glsl_unit(struct job_unit *unit)
{
    const struct lowered *linked[STAGE_COUNT];
    size_t linked_count = 0;
    group_each_unit (other, unit->group)
        if (unit->group->program->options->link && get_unit_stage(unit)->must_emit &&
            other->language == SHADERHONE_GLSL)
            linked[linked_count++] = other->lowered;
    struct glsl_code code = emit_glsl(unit->module, unit->lowered);
    /* SPIRV-Cross requests extensions that the source's usually imply. Only --explicit-fp16 may add one. */
    const char *omitted = unit->group->program->options->explicit_fp16 ? "" : code.extensions;
    if (*omitted)
        code.extensions = nullptr;
    const char *text = glsl_assemble_file(unit->lowered, &code, linked, linked_count);
    const char *error = glsl_find_output_error(unit->lowered, text);
    if (error && *omitted)
        arena_fail(unit->module->arena, "the new code needs '%.*s', which the source lacks: %s",
                   (int)strcspn(omitted, "\n"), omitted, error);
    if (error)
        arena_fail(unit->module->arena, INVALID_OUTPUT_CAUSE ": %s", error);
    return text;
}

static const char *emit_hlsl_units(const struct output_emitter *emitter)
{
    struct hlsl_entry *entries = arena_new(emitter->job->arena, struct hlsl_entry, emitter->count);
    for (size_t i = 0; i < emitter->count; i++)
        entries[i] = (struct hlsl_entry){emitter->units[i]->lowered, emitter->units[i]->module};
    return hlsl_assemble_file(entries, emitter->count);
}

static void write_translation(struct output_emitter *emitter)
{
    const shaderhone_options *options = &emitter->job->request->options;
    const struct job_unit *unit = emitter->units[0];
    struct translation_request request = {
        .from = (enum shader_language)(unit->language - SHADERHONE_GLSL),
        .to = (enum shader_language)((options->emit ? options->emit : unit->language) - SHADERHONE_GLSL),
        .version = options->emit_version,
        .lowered = unit->lowered,
    };
    group_each_unit (other, unit->group)
        request.modules[other->lowered->stage] = other->module;
    struct translation_result translation = translate_shader(&request);
    array_each (note, &translation.notes)
        job_log(emitter->job, SHADERHONE_NOTE, get_unit_location(unit), "translate", "%s", *note);
    emitter->output = translation.bytes;
    emitter->size = translation.size;
}

static void write_output(void *data)
{
    struct output_emitter *emitter = data;
    struct job_unit *unit = emitter->units[0];
    if (unit->language == SHADERHONE_SPIRV || unit_is_translated(emitter->job, unit)) {
        write_translation(emitter);
        return;
    }
    emitter->output = unit->language == SHADERHONE_HLSL ? emit_hlsl_units(emitter) : emit_glsl_unit(unit);
    emitter->size = strlen(emitter->output);
}

static bool write_units(struct job *job, struct job_unit **units, size_t count)
{
    struct output_emitter emitter = {.job = job, .units = units, .count = count};
    const char *failure = arena_try(job->arena, write_output, &emitter);
    for (size_t i = 0; i < count; i++) {
        units[i]->skip_reason = failure ? arena_printf(job->arena, "%s", failure) : nullptr;
        units[i]->output = failure ? nullptr : emitter.output;
        units[i]->output_size = emitter.size;
    }
    return !failure;
}

/* Retries each entry point alone, so that one that cannot be emitted does not block the others. */
static void write_units_separately(struct job *job, struct job_unit **units, size_t count)
{
    size_t writable_count = 0;
    for (size_t i = 0; i < count; i++)
        if (write_units(job, &units[i], 1))
            units[writable_count++] = units[i];
    if (writable_count > 1)
        write_units(job, units, writable_count);
}

bool job_write_outputs(struct job *job)
{
    bool is_complete = true;
    job_each_unit (unit, job) {
        if (!is_rewritten(unit) || unit->output)
            continue;
        ARRAY(struct job_unit *) entries = {};
        job_each_unit (other, job)
            if (is_rewritten(other) && !strcmp(other->source->name, unit->source->name))
                array_push(job->arena, &entries, other);
        if (write_units(job, entries.items, entries.count))
            continue;
        if (entries.count > 1)
            write_units_separately(job, entries.items, entries.count);
        job_each_unit (other, job)
            is_complete &= !other->skip_reason || !other->module || other->module->dialect.fixed_output;
    }
    return is_complete;
}
