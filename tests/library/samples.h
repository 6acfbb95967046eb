#ifndef SHADERHONE_TESTS_SAMPLES_H
#define SHADERHONE_TESTS_SAMPLES_H

#include "tests/check.h"
#include "tests/defects.h"

#include <shaderhone.h>

#define HEAD "#version 100\nprecision highp float;\n"
#define DIFFUSE "float diffuse(vec3 n, vec3 l) { return dot(normalize(n), normalize(l)); }\n"
#define LIT_MAIN "varying vec3 normal, light;\nvoid main() { gl_FragColor = vec4(diffuse(normal, light)); }\n"
#define LIT HEAD DIFFUSE LIT_MAIN
#define LIT_BY_INCLUDE HEAD "#include \"diffuse.glsl\"\n" LIT_MAIN

/* Returns `result`, after failing the test if one of its messages reports a defect. */
static inline shaderhone_result *check_no_defect(shaderhone_result *result)
{
    for (size_t i = 0; i < result->num_messages; i++)
        if (is_defect_message(result->messages[i].rule, result->messages[i].text))
            CHECK_STRING(result->messages[i].text, "");
    return result;
}

/* For tests that provoke a crash or exceed a limit. */
static inline shaderhone_result *optimize_text_unchecked(shaderhone_context *context, const char *name,
                                                         const char *text, const shaderhone_options *options)
{
    return shaderhone_optimize(
        context, &(shaderhone_source){.name = name, .data = text, .size = strlen(text)}, 1, options);
}

static inline shaderhone_result *optimize_text(shaderhone_context *context, const char *name,
                                               const char *text, const shaderhone_options *options)
{
    return check_no_defect(optimize_text_unchecked(context, name, text, options));
}

static inline bool serve_diffuse(shaderhone_file *file)
{
    file->data = DIFFUSE;
    file->size = strlen(DIFFUSE);
    return true;
}

/* check_rewritten and check_failed free `result`. */
static inline void check_rewritten(shaderhone_result *result)
{
    if (CHECK_INT(result->status, SHADERHONE_OK))
        CHECK_CONTAINS(result->outputs[0].data, "inversesqrt");
    shaderhone_result_free(result);
}

static inline void check_failed(shaderhone_result *result, shaderhone_status status, const char *message)
{
    CHECK_INT(result->status, status);
    CHECK_INT(result->num_outputs, 0);
    CHECK_CONTAINS(result->num_messages ? result->messages[0].text : nullptr, message);
    shaderhone_result_free(result);
}

#endif
