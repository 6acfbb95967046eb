#include "tests/render/comparison.h"

#include "tests/render/glsl_text.h"
#include "tests/render/stock_compiler.h"

#include <stdlib.h>

struct render_options render_convert_options(struct arena *arena, const struct render_program *program,
                                             const struct render_string_list *words)
{
    const char *api = render_get_option(arena, words, "--api");
    struct render_options options = {
        .has_explicit_api = api,
        .api = !api || are_strings_equal(api, "gl") ? API_GL
               : are_strings_equal(api, "gles")     ? API_GLES
                                                    : API_VULKAN,
        .uniforms = system_read_file(arena, arena_printf(arena, "%s.uniforms", program->stem), nullptr)};
    struct render_string_list paths = render_get_option_values(arena, words, "--facts");
    struct raw_file *facts = arena_new(arena, struct raw_file, paths.count + 1);
    array_each (path, &paths)
        facts[options.fact_count++] = system_load_file(
            arena, **path == '/'
                       ? *path
                       : arena_printf(arena, "%s/%s", system_get_directory(arena, program->stem), *path));
    options.facts = facts;
    struct render_string_list lists = render_get_option_values(arena, words, "--keep"), kept = {};
    array_each (list, &lists) {
        struct render_string_list names = string_list_split(arena, *list, ",");
        string_list_append(arena, &kept, &names);
    }
    array_push(arena, &kept, nullptr);
    options.kept_varyings = kept.items;
    return options;
}

struct render_program render_assemble_program(struct arena *arena, const struct render_program *program,
                                              const struct render_string_list *options)
{
    struct render_program result = *program;
    for (int stage = 0; stage < STAGE_COUNT && program->language != RENDER_SPIRV; stage++) {
        struct render_shader *shader = &result.shaders[stage];
        if (!shader->text)
            continue;
        shader->text =
            source_assemble_text(arena, shader->text, system_get_directory(arena, program->stem), options);
        shader->size = strlen(shader->text);
        const char *entry = shader->entry ? shader->entry : render_get_option(arena, options, "-E");
        shader->entry = program->language == RENDER_HLSL && entry && source_has_word(shader->text, entry)
                            ? entry
                            : nullptr;
    }
    return result;
}

static double parse_fraction(const char *text)
{
    char *rest;
    double numerator = strtod(text, &rest);
    return *rest == '/' ? numerator / strtod(rest + 1, nullptr) : numerator;
}

/* Returns how `after` needs more from a GL driver than `before`, or null. */
static const char *find_new_requirement(struct arena *arena, const struct render_program *before,
                                        const struct render_program *after)
{
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const char *old = before->shaders[stage].text, *new = after->shaders[stage].text;
        if (!old || !new || are_strings_equal(old, new))
            continue;
        struct render_glsl_version version = source_parse_version(old);
        if (version.number != source_parse_version(new).number)
            return arena_printf(arena, "the %s stage changed its #version", render_stage_names[stage]);
        const char *webgl_error =
            version.number == 100 ? glslang_check_webgl_limits(arena, new, stage) : nullptr;
        if (webgl_error && !glslang_check_webgl_limits(arena, old, stage))
            return arena_printf(arena, "the %s stage is no longer valid in WebGL 1: %s",
                                render_stage_names[stage], webgl_error);
    }
    return nullptr;
}

struct render_verdict render_compare_programs(struct arena *arena, const struct render_program *before,
                                              const struct render_program *after,
                                              const struct render_settings *settings)
{
    const struct render_string_list *words = &settings->options;
    struct render_options options = render_convert_options(arena, before, words);
    options.compile_hlsl = settings->uses_front_end ? nullptr : glslang_compile_hlsl;
    struct render_comparison_settings comparison = settings->comparison;
    const char *max_error = render_get_option(arena, words, "--max-error");
    comparison.max_error = max_error ? parse_fraction(max_error) : 0;
    comparison.exact = string_list_contains(words, "--exact");
    comparison.link = string_list_contains(words, "--link");
    comparison.reorder_position = string_list_contains(words, "--reorder-position");
    /* The patch of `diff` renames attributes, and has no manifest that says so. */
    comparison.is_translation = render_get_option(arena, words, "--emit") ||
                                (string_list_contains(words, "--pack-attributes") && !after->manifest_count);

    struct render_program old = render_assemble_program(arena, before, words),
                          new = render_assemble_program(arena, after, words);
    struct render_verdict verdict = render_verify_program(arena, &old, &new, &options, &comparison);
    const char *requirement =
        !comparison.is_translation && render_is_gl_program(before) && render_is_gl_program(after)
            ? find_new_requirement(arena, &old, &new)
            : nullptr;
    return requirement ? (struct render_verdict){RENDER_DIFFERENT, .detail = requirement} : verdict;
}
