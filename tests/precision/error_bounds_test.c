/* Runs random shaders on random inputs that satisfy their facts. No value may leave its range, and no output
 * may change by more than the predicted error. An optional argument sets the number of shaders. */
#include "passes/analysis/cost.h"
#include "passes/analysis/range/range.h"
#include "passes/analysis/refresh.h"
#include "passes/ir/primitive.h"
#include "passes/precision/precision.h"
#include "passes/verify/interpret.h"
#include "tests/facts/shader.h"

enum { RUN_COUNT = 40 };
static unsigned shader_count = 200;

struct template_generator {
    struct text text;
    uint64_t seed, draw_count;
    unsigned variable_count;
};

static unsigned get_random_index(struct template_generator *generator, size_t limit)
{
    return (unsigned)((double)limit * hash_to_unit(generator->seed, generator->draw_count++));
}

/* `$` stands for a vec4 expression, `#` for a literal, and `@` for the latest variable. */
static const char *const smooth_templates[] = {
    "($ + $)",
    "($ - $)",
    "($ * $)",
    "($ * #)",
    "($ * # + $ * #)",
    "(# - $)",
    "-$",
    "abs($)",
    "min($, $)",
    "max($, #)",
    "clamp($, 0.0, 1.0)",
    "mix($, $, #)",
    "mix($, $, clamp($, 0.0, 1.0))",
    "mix($, $, $)",
    "vec4(dot($, $) * 0.25)",
    "($ / (1.0 + abs($)))",
    "sqrt(abs($) + #)",
    "inversesqrt(1.0 + abs($))",
    "pow(abs($), vec4(1.0 + #))",
    "pow(abs($) + 0.5, $)",
    "exp(-abs($))",
    "exp2($)",
    "log(1.0 + abs($))",
    "log2(# + abs($))",
    "sin($)",
    "cos($)",
    "atan($)",
    "acos(clamp($, 0.0, 0.9))",
    "asin(clamp($, -0.5, 0.5))",
    "smoothstep(0.0, 1.0, $)",
    "$.wzyx",
    "vec4($.xy, $.zw)",
    "vec4(cross($.xyz, $.xyz), #)",
    "(matrix * $)",
    "($ * matrix)",
    "vec4(length($))",
    "normalize(abs($) + #)",
    "(a.x > 0.5 ? $ : $)",
    "vec4(distance($, $))",
    "vec4(dot(n, $.xyz))",
};
static const char *const discontinuous_templates[] = {
    "fract($)",
    "floor($ * 4.0)",
    "step($, $)",
    "mod($, #)",
    "sign($)",
    "($ / $)",
    "sqrt($)",
    "pow($, $)",
    "log($)",
    "normalize($)",
    "vec4(reflect($.xyz, n), #)",
    "vec4(refract(n, normalize($.xyz), #), #)",
    "tan($)",
    "acos($)",
    "atan($, $)",
    "tanh($)",
    "round($ * 3.0)",
    "vec4(ivec4($ * 9.0) % 4)",
    "vec4((ivec4($ * 99.0) >> 2) & 5)",
    "vec4(lessThan($, $))",
    "vec4(uvec4(abs($) * 7.0) - 2u)",
    "clamp($, $, $)",
    "vec4(faceforward(n, $.xyz, n), #)",
};

static void expand_template(struct template_generator *generator, const char *template, int depth);

static void generate_expression(struct template_generator *generator, int depth)
{
    static const char *const inputs[] = {"a", "b", "c", "texture(image, uv)", "vertex_colour"};
    if (depth > 0 && get_random_index(generator, 12) == 0)
        expand_template(
            generator,
            discontinuous_templates[get_random_index(generator, COUNT_OF(discontinuous_templates))],
            depth - 1);
    else if (depth > 0)
        expand_template(generator,
                        smooth_templates[get_random_index(
                            generator, get_random_index(generator, 2) ? 12 : COUNT_OF(smooth_templates))],
                        depth - 1);
    else if (generator->variable_count && get_random_index(generator, 2))
        text_printf(&generator->text, "t%u", get_random_index(generator, generator->variable_count));
    else
        text_add(&generator->text, inputs[get_random_index(generator, COUNT_OF(inputs))]);
}

static void expand_template(struct template_generator *generator, const char *template, int depth)
{
    for (; *template; template++) {
        if (*template == '$') {
            text_add(&generator->text, "(");
            generate_expression(generator, depth);
            text_add(&generator->text, ")");
        } else if (*template == '#') {
            text_printf(&generator->text, "%.3f", 0.01 * (1 + get_random_index(generator, 99)));
        } else if (*template == '@') {
            text_printf(&generator->text, "t%u", generator->variable_count - 1);
        } else {
            text_add_bytes(&generator->text, template, 1);
        }
    }
}

static const char *generate_shader(uint64_t seed, bool vulkan)
{
    static const char *const statements[] = {
        "",
        "",
        "",
        "if (b.y > 0.0) @ = $;\n",
        "for (int i = 0; i < 4; i++) @ += $ * 0.25;\n",
        "for (int i = 0; i < count; i++) @ = mix(@, $, #);\n",
        "for (int i = 0; i < 40; i++) @ += a * 0.02;\n",
        "for (int i = 0; i < 3; i++) { if (float(i) > c.x) break; @ = @.yzwx * $; }\n",
        "{ vec4 o = a; for (int i = 0; i < 3; i++) { vec4 s = o; o = @ * #; @ = s + $; } }\n",
    };
    struct template_generator generator = {.text.arena = arena, .seed = seed};
    text_add(&generator.text,
             vulkan ? "#version 450\nlayout(set = 0, binding = 0) uniform U { vec4 a, b, c; vec3 n; mat4 "
                      "matrix; int count; };\n"
                      "layout(set = 0, binding = 1) uniform sampler2D image;\n"
                    : "#version 310 es\nprecision highp float; uniform vec4 a, b, c; uniform vec3 n;\n"
                      "uniform mat4 matrix; uniform int count; uniform highp sampler2D image;\n");
    text_add(&generator.text, "layout(location = 0) in vec2 uv; layout(location = 1) in vec4 vertex_colour;\n"
                              "layout(location = 0) out vec4 colour;\nvoid main() {\n");
    for (unsigned count = 1 + get_random_index(&generator, 3); generator.variable_count < count;) {
        text_printf(&generator.text,
                    "%svec4 t%u = ", !vulkan && get_random_index(&generator, 8) == 0 ? "mediump " : "",
                    generator.variable_count);
        expand_template(&generator, "$;\n", 1 + (int)get_random_index(&generator, 2));
        generator.variable_count++;
        expand_template(&generator, statements[get_random_index(&generator, COUNT_OF(statements))], 1);
    }
    expand_template(&generator, "colour = @ * # + $ * #;\n}\n", 1);
    return text_get_string(&generator.text);
}

static const char facts[] =
    "uniform a range 0 1\nuniform b range -1 1\nuniform c range 0.25 3\nuniform n unit\n"
    "uniform matrix range -0.5 0.5\nuniform count range 0 3\nvarying * range 0 1\ntexture * format rgba8\n";

/* Half of the inputs lie at or just inside a bound, where errors are largest. */
static struct shader_inputs generate_inputs(const struct facts *input_facts, uint64_t seed)
{
    struct shader_inputs inputs = {
        .seed = seed, .style = seed % INPUT_STYLE_COUNT, .facts = input_facts, .overrides.arena = arena};
    static const char *const names[] = {"a", "b", "c"};
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        const struct fact *fact = facts_get_by_name(input_facts, STAGE_FRAGMENT, FACT_UNIFORM, names[i], 4);
        ir_scalar components[4];
        for (unsigned component = 0; component < 4; component++) {
            double noise = hash_to_unit(seed, 8 * i + component),
                   kind = hash_to_unit(seed, 8 * i + 4 + component);
            double fraction = kind < 0.5   ? noise
                              : kind < 0.7 ? round(noise)
                              : kind < 0.8 ? noise / 50
                                           : 1 - noise / 50;
            components[component].f =
                (float)(fact->low[component] + fraction * (fact->high[component] - fact->low[component]));
        }
        inputs_override(&inputs, FACT_UNIFORM, names[i], components, 4);
    }
    return inputs;
}

struct range_checker {
    struct ranges *ranges;
    ir_module *module;
    const char *failure;
};

static void check_range(void *data, const ir_value *value, const ir_scalar *components)
{
    struct range_checker *checker = data;
    double square = 0;
    for (unsigned component = 0;
         component < value->type->components && value->op != IR_ADDRESS && !checker->failure; component++) {
        struct range range = get_component_range(checker->ranges, (ir_value *)value, component, nullptr);
        double number = scalar_to_number(components[component], get_scalar_type(value->type));
        square += number * number;
        if (isnan(number) ? !range.maybe_nan : number < range.outer_low || number > range.outer_high)
            checker->failure =
                arena_printf(arena, "component %u of %s is %.9g, outside [%.9g, %.9g]", component,
                             ir_print_expression(checker->module, (ir_value *)value), number, range.outer_low,
                             range.outer_high);
    }
    struct range length = get_length_range(checker->ranges, (ir_value *)value);
    if (!checker->failure && value->op != IR_ADDRESS && isfinite(square) &&
        (sqrt(square) > length.outer_high * (1 + 1e-9) || sqrt(square) < length.outer_low * (1 - 1e-9)))
        checker->failure = arena_printf(arena, "the length of %s is %.9g, outside [%.9g, %.9g]",
                                        ir_print_expression(checker->module, (ir_value *)value), sqrt(square),
                                        length.outer_low, length.outer_high);
}

static void test_values_stay_in_range(void)
{
    for (uint64_t seed = 0; seed < shader_count; seed++) {
        arena = arena_create();
        const char *text = generate_shader(seed, false);
        struct test_program *test = read_program(text, facts);
        struct range_checker checker = {analyze_ranges(&test->program, test->module), test->module, nullptr};
        struct interpreter *interpreter = interpreter_create(test->module);
        for (uint64_t run = 0; run < RUN_COUNT && !checker.failure; run++) {
            struct shader_inputs inputs = generate_inputs(test->facts, seed * RUN_COUNT + run);
            interpreter_run(interpreter, &(struct invocation){.inputs = &inputs,
                                                              .round_mediump = run % 2,
                                                              .watch = check_range,
                                                              .data = &checker});
        }
        CHECK_THAT(!checker.failure, "seed %d: %s\n%s", (int)seed, checker.failure, text);
        arena_destroy(arena);
    }
}

static double measure_error(struct test_program *test, ir_module *original, uint64_t seed)
{
    struct interpreter *before = interpreter_create(original), *after = interpreter_create(test->module);
    double max_error = 0;
    for (uint64_t run = 0; run < RUN_COUNT; run++) {
        struct shader_inputs inputs = generate_inputs(test->facts, seed * RUN_COUNT + run);
        struct invocation invocation = {.inputs = &inputs, .round_mediump = true};
        struct run_result old = interpreter_run(before, &invocation),
                          new = interpreter_run(after, &invocation);
        const ir_scalar *expected = find_observation(&old, "colour")->components,
                        *actual = find_observation(&new, "colour")->components;
        for (unsigned component = 0; component < 4; component++) {
            double error =
                fabs(actual[component].f - expected[component].f) / fmax(1, fabs(expected[component].f));
            max_error = !isfinite(expected[component].f) ? max_error
                        : isnan(error)                   ? INFINITY
                                                         : fmax(max_error, error);
        }
    }
    return max_error;
}

/* Runs the precision pass with only `rule`, or with all rules if it is null. At least `min_changed_fraction`
 * of the shaders must change. */
static void check_errors(const char *target, const char *rule, bool explicit_types,
                         double min_changed_fraction)
{
    static const double budgets[] = {1.0 / 255, 1.0 / 64, 1.0 / 16};
    unsigned changed_count = 0;
    double max_ratio = 0;
    for (uint64_t seed = 0; seed < shader_count; seed++) {
        arena = arena_create();
        const char *text = generate_shader(seed, explicit_types);
        struct test_program *test = read_program(text, facts);
        test->options.target = target_find(target);
        test->options.explicit_fp16 = explicit_types;
        test->options.max_error = budgets[seed % COUNT_OF(budgets)];
        test->options.only = (struct name_list){&rule, rule != nullptr};
        test->program.current_pass = &precision_pass;
        analyze_costs(test->options.target, test->module);
        ir_module *original = ir_clone(test->module);
        if (precision_pass.run_stage(&test->program, test->module)) {
            refresh_module(test->module);
            const char *message = ir_validate(test->module);
            CHECK_THAT(!message, "seed %d: %s", (int)seed, message);
            double predicted = test->program.used_error_budget,
                   measured = measure_error(test, original, seed);
            /* The operations that stay at fp32 may round the other way. */
            CHECK_THAT(measured <= predicted + 2e-6 && predicted <= test->options.max_error,
                       "seed %d: measured %g, predicted %g\n%s", (int)seed, measured, predicted, text);
            max_ratio = fmax(max_ratio, measured / (predicted + 2e-6));
            changed_count++;
        }
        arena_destroy(arena);
    }
    printf("# %s: %u of %u shaders changed; the error reached %.3f of its bound\n", target, changed_count,
           shader_count, max_ratio);
    CHECK(changed_count >= min_changed_fraction * shader_count);
    CHECK_THAT(max_ratio > 0.3, "the bounds are far too loose");
}

static void test_qualifiers_stay_within_bound(void)
{
    check_errors("mali", "half-precision", false, 0.4);
}

static void test_explicit_types_stay_within_bound(void)
{
    check_errors("apple", "half-precision", true, 0.4);
}

static void test_polynomials_stay_within_bound(void)
{
    check_errors("ampere", nullptr, false, 0.05);
}

static void test_rules_share_error_budget(void)
{
    check_errors("adreno", nullptr, false, 0.4);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        shader_count = (unsigned)strtoul(argv[1], nullptr, 10);
    RUN_TEST(test_values_stay_in_range);
    RUN_TEST(test_qualifiers_stay_within_bound);
    RUN_TEST(test_explicit_types_stay_within_bound);
    RUN_TEST(test_polynomials_stay_within_bound);
    RUN_TEST(test_rules_share_error_budget);
    return check_finish();
}
