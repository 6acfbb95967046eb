/* Compiles a source to SPIR-V with the front end for its language. */
#include "driver/library/job.h"

#include "driver/backend/translate/translate.h"
#include "driver/frontend/glsl/glsl.h"
#include "driver/frontend/hlsl/hlsl.h"
#include "driver/frontend/spirv/spirv_input.h"
#include "driver/support/names.h"

#include <ctype.h>

static bool try_include(struct job *job, const char *directory, size_t directory_size, const char *name,
                        struct raw_file *found)
{
    bool needs_slash = directory_size && directory[directory_size - 1] != '/';
    const char *path =
        arena_printf(job->arena, "%.*s%s%s", (int)directory_size, directory, needs_slash ? "/" : "", name);
    while (!strncmp(path, "./", 2))
        path += 1 + strspn(path + 1, "/");
    void **cached = map_get_slot(&job->includes, path, strlen(path));
    if (!*cached)
        *cached = (void *)job_fetch_include(job, path);
    const shaderhone_file *file = *cached;
    *found = (struct raw_file){file->name ? file->name : path, file->data, file->size};
    return file->data;
}

static bool find_include(void *data, const char *operand, const char *includer, bool is_system,
                         struct raw_file *found)
{
    struct job *job = data;
    char *name = arena_copy(job->arena, operand, strlen(operand));
    for (char *separator = name; (separator = strchr(separator, '\\'));)
        *separator = '/';
    if (*name == '/')
        return try_include(job, "", 0, name, found);
    size_t parent_size = (size_t)(path_get_file_name(includer) - includer);
    if (!is_system && try_include(job, includer, parent_size, name, found))
        return true;
    for (const char *const *directory = job->request->options.include_dirs; directory && *directory;
         directory++)
        if (try_include(job, *directory, strlen(*directory), name, found))
            return true;
    return is_system && try_include(job, includer, parent_size, name, found);
}

struct lower_request unit_make_request(struct job *job, const struct job_unit *unit)
{
    static const enum api apis[] = {
        [SHADERHONE_API_GL] = API_GL, [SHADERHONE_API_GLES] = API_GLES, [SHADERHONE_API_VULKAN] = API_VULKAN};
    const shaderhone_options *options = &job->request->options;
    const shaderhone_source *source = unit->source;
    return (struct lower_request){
        .file = {source->name, source->data ? source->data : "", source->size},
        .stage =
            unit->summary->stage ? (enum stage)(unit->summary->stage - SHADERHONE_STAGE_VERTEX) : STAGE_COUNT,
        .entry_point = source->entry,
        .has_explicit_api = unit->api != SHADERHONE_API_AUTO,
        .api = apis[unit->api],
        .keep_layouts = unit_is_translated(job, unit),
        .preprocess = {.defines = options->defines,
                       .define_count = make_name_list(options->defines).count,
                       .include = find_include,
                       .include_data = job},
    };
}

/* Returns whether `word` is a whole word of `name`, ignoring case: "vs" in VSMain, mainVS or vs_main. */
static bool has_word(const char *name, const char *word)
{
    for (const char *start = name; (start = strcasestr(start, word)); start++) {
        const char *end = start + strlen(word);
        bool is_boundary = start == name || !isalpha((unsigned char)start[-1]) ||
                           (islower((unsigned char)start[-1]) && isupper((unsigned char)*start));
        if (is_boundary && !islower((unsigned char)*end))
            return true;
    }
    return false;
}

/* Infers the stage from an entry point's name, since an HLSL file often contains several stages. */
static shaderhone_stage infer_entry_stage(const char *entry)
{
    static const struct {
        const char *word;
        shaderhone_stage stage;
    } words[] = {
        {"vs", SHADERHONE_STAGE_VERTEX},     {"vert", SHADERHONE_STAGE_VERTEX},
        {"vertex", SHADERHONE_STAGE_VERTEX}, {"ps", SHADERHONE_STAGE_FRAGMENT},
        {"frag", SHADERHONE_STAGE_FRAGMENT}, {"pixel", SHADERHONE_STAGE_FRAGMENT},
        {"cs", SHADERHONE_STAGE_COMPUTE},    {"compute", SHADERHONE_STAGE_COMPUTE},
    };
    shaderhone_stage found = SHADERHONE_STAGE_AUTO;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!has_word(entry, words[i].word))
            continue;
        if (found && found != words[i].stage)
            return SHADERHONE_STAGE_AUTO;
        found = words[i].stage;
    }
    return found;
}

static const char *find_unit_error(const struct job *job, const struct job_unit *unit)
{
    const char *entry = unit->source->entry;
    if (unit->language == SHADERHONE_GLSL && entry && strcmp(entry, "main") != 0)
        return "the entry point of GLSL must be main; for HLSL, pass --language hlsl";
    if (!unit->summary->stage && unit->language == SHADERHONE_HLSL)
        return "the file name has no stage; use a suffix such as .vert.hlsl, or pass FILE:ENTRY:STAGE";
    if (!unit->summary->stage && unit->language == SHADERHONE_GLSL)
        return "the file name has no stage; use a suffix such as .vert or .frag, or pass --stage";
    if (job->request->command == SHADERHONE_DIFF && unit->language == SHADERHONE_SPIRV)
        return "SPIR-V has no text to patch";
    if (job->request->command != SHADERHONE_OPTIMIZE ||
        (unit->language == SHADERHONE_HLSL && !unit_is_translated(job, unit)))
        return nullptr;
    for (const struct job_unit *earlier = job->units; earlier < unit; earlier++)
        if (!strcmp(earlier->source->name, unit->source->name))
            return "only HLSL output can contain several entry points; give each a separate output";
    return nullptr;
}

front_end *unit_get_front_end(const struct job_unit *unit)
{
    return unit->language == SHADERHONE_HLSL    ? hlsl_lower
           : unit->language == SHADERHONE_SPIRV ? spirv_lower
                                                : glsl_lower;
}

struct job_unit unit_create(const struct job *job, const shaderhone_source *source,
                            shaderhone_shader *summary)
{
    shaderhone_identity identity = shaderhone_identify(source->name);
    shaderhone_language language = source->language ? source->language : identity.language;
    *summary = (shaderhone_shader){.name = source->name,
                                   .entry = source->entry,
                                   .stage = source->stage ? source->stage : identity.stage};
    return (struct job_unit){.source = source,
                             .summary = summary,
                             .api = job->request->options.api,
                             .language = language ? language : SHADERHONE_GLSL};
}

bool unit_validate(struct job *job, struct job_unit *unit)
{
    if (!unit->summary->stage && unit->language == SHADERHONE_HLSL && unit->source->entry)
        unit->summary->stage = infer_entry_stage(unit->source->entry);
    const char *error = find_unit_error(job, unit);
    if (error)
        job_log(job, SHADERHONE_ERROR, get_unit_location(unit), "input", "%s", error);
    return !error;
}

void unit_lower(struct job *job, struct job_unit *unit)
{
    if (!unit_validate(job, unit))
        return;
    struct lower_request request = unit_make_request(job, unit);
    struct lowered *lowered = unit->lowered = unit_get_front_end(unit)(job->arena, &request);
    array_each (diagnostic, &lowered->sources.diagnostics)
        job_log(job, diagnostic->severity == DIAGNOSTIC_ERROR ? SHADERHONE_ERROR : SHADERHONE_WARNING,
                diagnostic->source_location, "compile", "%s", diagnostic->message);
    job->failed |= lowered->status == LOWER_FAILED;
    if (lowered->status == LOWER_FAILED)
        return;
    unit->summary->stage = (shaderhone_stage)(SHADERHONE_STAGE_VERTEX + lowered->stage);
    if (lowered->status == LOWER_PASS_THROUGH) {
        unit->skip_reason = lowered->cause;
        unit->skip_location = lowered->cause_location;
    }
}

bool unit_may_run_original(const struct job *job, const struct job_unit *unit)
{
    return unit->language == SHADERHONE_GLSL && !unit_is_translated(job, unit) &&
           glsl_get_condition(unit->lowered);
}

void group_resolve_api(struct job *job, const struct job_group *group)
{
    bool has_vulkan_stage = false;
    group_each_unit (unit, group)
        has_vulkan_stage |= unit->language == SHADERHONE_GLSL && unit->lowered->dialect.api == API_VULKAN;
    group_each_unit (unit, group) {
        if (!unit->lowered->valid_for_vulkan)
            continue;
        if (has_vulkan_stage) {
            unit->api = SHADERHONE_API_VULKAN;
            unit->skip_reason = nullptr;
            unit_lower(job, unit);
        } else if (job->request->options.host && !unit_is_translated(job, unit)) {
            job_log(job, SHADERHONE_ERROR, get_unit_location(unit), "input",
                    "this is valid for both GL and Vulkan, which take new uniforms differently; "
                    "--host needs --api gl, gles or vulkan");
        }
    }
}
