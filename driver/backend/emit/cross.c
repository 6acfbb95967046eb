#include "driver/backend/emit/cross.h"

#include <string.h>

static void destroy_context(void *resource)
{
    struct cross_compiler *cross = resource;
    if (cross->context)
        spvc_context_destroy(cross->context);
    cross->context = nullptr;
}

void cross_check_result(const struct cross_compiler *cross, spvc_result result)
{
    if (result == SPVC_SUCCESS)
        return;
    const char *error = spvc_context_get_last_error_string(cross->context);
    arena_fail(cross->arena, "SPIRV-Cross: %s", strcmp(error, "std::bad_alloc") ? error : "out of memory");
}

struct cross_compiler *cross_open(struct arena *arena, const struct spirv *spirv, spvc_backend backend)
{
    struct cross_compiler *cross = arena_new(arena, struct cross_compiler, 1);
    cross->arena = arena;
    arena_defer(arena, destroy_context, cross);
    if (spvc_context_create(&cross->context) != SPVC_SUCCESS)
        arena_fail(arena, "out of memory");
    spvc_parsed_ir parsed;
    cross_check_result(cross,
                       spvc_context_parse_spirv(cross->context, spirv->words, spirv->word_count, &parsed));
    cross_check_result(cross,
                       spvc_context_create_compiler(cross->context, backend, parsed,
                                                    SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &cross->compiler));
    cross_check_result(cross, spvc_compiler_create_compiler_options(cross->compiler, &cross->options));
    if (backend == SPVC_BACKEND_GLSL) {
        cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true);
        cross_set_option(cross, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, true);
    }
    return cross;
}

void cross_set_option(const struct cross_compiler *cross, spvc_compiler_option option, unsigned value)
{
    cross_check_result(cross, spvc_compiler_options_set_uint(cross->options, option, value));
}

const char *cross_compile(const struct cross_compiler *cross)
{
    const char *source;
    cross_check_result(cross, spvc_compiler_install_compiler_options(cross->compiler, cross->options));
    cross_check_result(cross, spvc_compiler_compile(cross->compiler, &source));
    return source;
}

const char *cross_finish(struct cross_compiler *cross)
{
    const char *source = cross_compile(cross);
    source = arena_copy(cross->arena, source, strlen(source));
    destroy_context(cross);
    return source;
}
