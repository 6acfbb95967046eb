/* Checks that each dialect that accepts a shader accepts its output. The input is recompiled only after the
 * output has failed. */
#include "driver/backend/emit/verify.h"
#include "driver/backend/glsl/assemble.h"
#include "driver/frontend/glsl/shader.h"

/* Returns the input as glslang receives it when the front end adapts nothing. */
static const char *print_tokens(const struct lowered *lowered)
{
    struct text text = {.arena = lowered->sources.arena};
    text_printf(&text, "%s\n", glsl_get_version_line(lowered));
    array_each (token, &lowered->unit.tokens) {
        text_add_bytes(&text, token->text, token->length);
        text_add(&text, "\n");
    }
    return text_get_string(&text);
}

/* Lowers `text`, or the shader's file if `text` is null, for `api`. */
static const struct lowered *lower_for_api(const struct lowered *lowered, enum api api, const char *text)
{
    struct lower_request request = lowered->glsl->request;
    request.has_explicit_api = true;
    request.api = api;
    if (text)
        request.file = (struct raw_file){request.file.name, text, strlen(text)};
    return glsl_lower(lowered->sources.arena, &request);
}

static const char *find_error_in_version(const struct lowered *lowered, struct compiler_options options,
                                         int version, const char *output)
{
    struct arena *arena = lowered->sources.arena;
    if (lowered->dialect.unversioned)
        output = arena_printf(arena, "#version %d\n%s", version, output);
    return find_compile_error(arena, options, output);
}

/* Returns the output's error in `version` of `api`, unless the input fails there too. */
static const char *find_new_error(const struct lowered *lowered, enum api api, int version,
                                  const char *output)
{
    struct arena *arena = lowered->sources.arena;
    struct compiler_options options = glsl_get_compiler_options(lowered);
    options.webgl_limits = version == 100;
    const char *error = find_error_in_version(lowered, options, version, output);
    if (!error)
        return nullptr;
    const struct lowered *input =
        api == lowered->dialect.api ? lowered : lower_for_api(lowered, api, nullptr);
    if (!input->words)
        return nullptr;

    const char *input_text = print_tokens(input);
    if (options.webgl_limits && find_compile_error(arena, options, input_text)) {
        options.webgl_limits = false;
        error = find_error_in_version(lowered, options, version, output);
    }
    if (!error || !find_compile_error(arena, options, input_text))
        return error;
    /* glslang compiles the input only after the front end adapts it, so the output is adapted too. */
    const struct lowered *adapted = lower_for_api(lowered, api, output);
    if (adapted->words)
        return nullptr;
    return adapted->status == LOWER_FAILED ? lowered_get_first_error(adapted)->message : adapted->cause;
}

const char *glsl_find_output_error(const struct lowered *lowered, const char *output)
{
    const struct dialect *dialect = &lowered->dialect;
    const char *error = find_new_error(lowered, dialect->api, dialect->version, output);
    /* A file without #version is lowered as desktop GLSL only if ES has rejected it. */
    if (!error && dialect->unversioned && dialect->es && !lowered->glsl->request.has_explicit_api)
        error = find_new_error(lowered, API_GL, 110, output);
    return error;
}
