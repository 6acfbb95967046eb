/* Makes a patch for one build of a random shader, and checks it in other builds. In the first build the
 * macros are often 0, 1 or equal, so that the passes find rewrites that are valid only there.
 *
 * builds-test [COUNT [FIRST_SEED]] */
#include "driver/diff/selection.h"
#include "driver/frontend/glsl/glsl.h"
#include "passes/analysis/refresh.h"
#include "passes/verify/self_check.h"
#include "tests/check.h"

#include <stdlib.h>

enum { MACRO_COUNT = 3, FLAG_COUNT = 2, OTHER_BUILD_COUNT = 4 };

struct shader_generator {
    struct arena *arena;
    uint64_t seed;
    struct text text;
    ARRAY(const char *) names[2]; /* of the floats and the vectors in scope */
    unsigned serial;
    bool in_main;
};

static unsigned first_seed = 1, seed_count = 200;

static unsigned draw_index(struct shader_generator *generator, size_t limit)
{
    generator->seed = hash_mix(generator->seed, 1);
    return (unsigned)((generator->seed >> 16) % limit);
}

#define PICK(generator, ...) \
    ((const char *const[]){ \
        __VA_ARGS__})[draw_index(generator, COUNT_OF(((const char *const[]){__VA_ARGS__})))]

static const char *pick_variable(struct shader_generator *generator, bool is_vector)
{
    size_t count = generator->names[is_vector].count;
    return generator->names[is_vector]
        .items[count - 1 - draw_index(generator, draw_index(generator, 2) ? MIN(count, 2) : count)];
}

static const char *generate_expression(struct shader_generator *generator, bool is_vector, int depth);

/* Replaces each F and V in `pattern` with a random float or vector expression. */
static const char *expand_pattern(struct shader_generator *generator, const char *pattern, int depth)
{
    struct text text = {.arena = generator->arena};
    for (; *pattern; pattern++)
        text_add(&text, strchr("FV", *pattern) ? generate_expression(generator, *pattern == 'V', depth)
                                               : (char[]){*pattern, 0});
    return text_get_string(&text);
}

static const char *generate_expression(struct shader_generator *generator, bool is_vector, int depth)
{
    if (depth > 0 && draw_index(generator, 4))
        return expand_pattern(
            generator,
            is_vector ? PICK(generator, "normalize(V)", "normalize(V)", "V * F", "V * F", "V * V", "(V + V)",
                             "V / (2.0 + abs(F))", "mix(V, V, F)", "vec3(F, (V).xy)",
                             generator->in_main ? "shade(V, F)" : "F * V")
                      : PICK(generator, "dot(V, V)", "dot(V, V)", "length(V)", "F * F", "(F + F)", "(F - F)",
                             "pow(abs(F) + 0.5, K0 + 1.0)", "max(F, 0.0)", "(V).y", "sin(F)"),
            depth - 1);
    if (draw_index(generator, 3))
        return pick_variable(generator, is_vector);
    return is_vector ? PICK(generator, "a", "b", "sun")
                     : PICK(generator, "K0", "K1", "K2", "tuned", "2.0", "gain", "a.x");
}

static void write_statements(struct shader_generator *generator, unsigned count, int depth);

static void write_nested(struct shader_generator *generator, const char *opening, const char *closing,
                         int depth)
{
    size_t float_count = generator->names[0].count, vector_count = generator->names[1].count;
    text_add(&generator->text, opening);
    write_statements(generator, 1 + draw_index(generator, 2), depth - 1);
    text_add(&generator->text, closing);
    generator->names[0].count = float_count;
    generator->names[1].count = vector_count;
}

static void write_statements(struct shader_generator *generator, unsigned count, int depth)
{
    while (count--) {
        unsigned kind = draw_index(generator, depth ? 12 : 8);
        bool is_vector = draw_index(generator, 3);
        const char *value = generate_expression(generator, is_vector, 1 + (int)draw_index(generator, 2));
        if (kind < 4) {
            const char *name =
                arena_printf(generator->arena, "%c%u", is_vector ? 'v' : 'f', generator->serial++);
            text_printf(&generator->text, "%s %s = %s;\n", is_vector ? "vec3" : "float", name, value);
            array_push(generator->arena, &generator->names[is_vector], name);
        } else if (kind < 8) {
            const char *target = pick_variable(generator, true),
                       *sign = PICK(generator, "=", "*=", "*=", "+=");
            text_printf(&generator->text, "%s%s %s %s;\n", target, is_vector || *sign != '=' ? "" : ".z",
                        sign, value);
        } else if (kind < 10) {
            write_nested(generator, PICK(generator, "#if FLAG0\n", "#if FLAG1\n", "#if !FLAG0\n"), "#endif\n",
                         depth);
        } else {
            write_nested(generator,
                         PICK(generator, "if (FLAG1 == 1) {\n", "if (b.x > 0.4) {\n",
                              "for (int i = 0; i < trips; i++) {\n", "for (int i = 0; i < 3; i++) {\n"),
                         "}\n", depth);
        }
    }
}

static const char *generate_shader(struct shader_generator *generator)
{
    text_add(&generator->text,
             "#version 330\nin vec3 a, b;\nout vec4 color;\nuniform vec3 sun;\nuniform float gain;\n"
             "uniform int trips;\nconst float tuned = 1.0;\nvec3 total = vec3(0.0);\n"
             "struct Surface { vec3 normal, tint; };\nvec3 shade(vec3 p, float k)\n{\n");
    array_push(generator->arena, &generator->names[0], "k");
    array_push(generator->arena, &generator->names[1], "p");
    write_statements(generator, draw_index(generator, 3), 1);
    text_printf(&generator->text, "return %s;\n}\nvoid main()\n{\n", generate_expression(generator, true, 1));
    generator->in_main = true;
    generator->names[0].items[0] = "gain";
    generator->names[1].items[0] = "total";
    generator->names[0].count = generator->names[1].count = 1;
    text_add(&generator->text, "Surface s;\ns.normal = normalize(a * K1 + b);\ns.tint = b;\n");
    array_push(generator->arena, &generator->names[1], "s.normal");
    array_push(generator->arena, &generator->names[1], "s.tint");
    write_statements(generator, 3 + draw_index(generator, 6), 2);
    text_add(&generator->text, expand_pattern(generator, "color = vec4(V + V, F);\n}\n", 2));
    return text_get_string(&generator->text);
}

static struct diff_input generate_build(struct shader_generator *generator, const char *text,
                                        bool has_special_values)
{
    const char **defines = arena_new(generator->arena, const char *, MACRO_COUNT + FLAG_COUNT);
    for (unsigned i = 0; i < MACRO_COUNT; i++)
        defines[i] = arena_printf(generator->arena, "K%u=%s", i,
                                  has_special_values ? PICK(generator, "1.0", "1.0", "2.0", "0.0")
                                                     : PICK(generator, "0.7", "-1.3", "1.9"));
    for (unsigned i = 0; i < FLAG_COUNT; i++)
        defines[MACRO_COUNT + i] = arena_printf(generator->arena, "FLAG%u=%u", i, draw_index(generator, 2));
    struct pass_options *options = arena_new(generator->arena, struct pass_options, 1);
    options->target = target_find(nullptr);
    return (struct diff_input){{.file = {"shader", text, strlen(text)},
                                .stage = STAGE_FRAGMENT,
                                .preprocess = {.defines = defines, .define_count = MACRO_COUNT + FLAG_COUNT}},
                               glsl_lower,
                               options};
}

/* Null if the text does not compile. It gets another value for its named constant. */
static ir_module *read_tuned_module(struct arena *arena, struct diff_input build, const char *text,
                                    struct ir_types *types)
{
    char *tuned = arena_copy(arena, text, strlen(text));
    strstr(tuned, "tuned = 1.0")[strlen("tuned = 1.")] = '6';
    build.request.file = (struct raw_file){"shader", tuned, strlen(tuned)};
    const struct lowered *lowered = glsl_lower(arena, &build.request);
    ir_module *module = lowered->words ? read_lowered_module(lowered, types, false) : nullptr;
    if (module)
        refresh_module(module);
    return module;
}

/* Returns whether the shader got a patch. */
static bool check_seed(struct arena *arena, unsigned seed)
{
    struct shader_generator generator = {arena, seed, .text = {.arena = arena}};
    const char *text = generate_shader(&generator);
    struct diff_input input = generate_build(&generator, text, true);
    struct diff_result result = diff_run(arena, &input, 1);
    CHECK(!result.costs->failure);
    for (unsigned i = 0; result.files.count && i < OTHER_BUILD_COUNT; i++) {
        struct diff_input build = generate_build(&generator, text, false);
        struct program program = {.arena = arena, .options = build.options, .name = ""};
        struct program_stage *stage = &program.stages[STAGE_FRAGMENT];
        stage->original = read_tuned_module(arena, build, text, nullptr);
        stage->module = read_tuned_module(arena, build, result.files.items->edited, stage->original->types);
        const char *difference = stage->module ? self_check_program(&program) : "it does not compile";
        if (!CHECK(!difference)) {
            printf("# seed %u: %s\n%s\n%s\n", seed, difference, text, result.files.items->hunks);
            for (size_t at = 0; at < MACRO_COUNT + FLAG_COUNT; at++)
                printf("# %s, then %s\n", input.request.preprocess.defines[at],
                       build.request.preprocess.defines[at]);
            break;
        }
    }
    if (!result.files.count)
        return false;
    input.request.file =
        (struct raw_file){"shader", result.files.items->edited, result.files.items->edited_size};
    if (!CHECK(!diff_run(arena, &input, 1).files.count))
        printf("# seed %u: a second diff finds more\n", seed);
    return true;
}

static void test_patches_are_valid_in_other_builds(void)
{
    unsigned patched_count = 0;
    for (unsigned seed = first_seed; seed < first_seed + seed_count; seed++) {
        struct arena *arena = arena_create();
        patched_count += check_seed(arena, seed);
        arena_destroy(arena);
    }
    printf("# %u of %u shaders got a patch\n", patched_count, seed_count);
    CHECK(patched_count > seed_count / 10);
}

int main(int count, char **arguments)
{
    seed_count = count > 1 ? (unsigned)strtoul(arguments[1], nullptr, 10) : seed_count;
    first_seed = count > 2 ? (unsigned)strtoul(arguments[2], nullptr, 10) : first_seed;
    RUN_TEST(test_patches_are_valid_in_other_builds);
    return check_finish();
}
