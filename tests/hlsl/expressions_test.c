/* Checks random expressions of mixed types and shapes against their values under HLSL's conversion rules.
 * glslang folds constants and compiles variables with different code, so each expression is tested both ways.
 * An optional argument gives the number of seeds. */
#include "passes/support/text.h"
#include "passes/verify/inputs.h"
#include "passes/verify/interpret.h"
#include "tests/check.h"
#include "tests/hlsl/entries.h"

#include <stdlib.h>

enum { COMPONENTS = 4 };
enum scalar_kind { BOOL, INT, UINT, FLOAT, KIND_COUNT }; /* in the order of promotion */

struct test_expression {
    const char *text; /* null if the expression has no defined, exact value */
    enum scalar_kind kind;
    bool is_scalar; /* then all components are equal */
    double components[COMPONENTS];
};

struct expression_generator {
    struct arena *arena;
    uint64_t seed;
    unsigned random_count;
    bool matrices;
    struct text declarations; /* with $ for the storage class */
};

static unsigned seed_count = 300;

static unsigned get_random_index(struct expression_generator *generator, size_t count)
{
    return (unsigned)((double)count * hash_to_unit(generator->seed, generator->random_count++));
}

static const char *get_type_name(const struct expression_generator *generator, enum scalar_kind kind,
                                 bool is_scalar)
{
    static const char *const names[] = {"bool", "int", "uint", "float"};
    return arena_printf(generator->arena, "%s%s", names[kind],
                        is_scalar             ? ""
                        : generator->matrices ? "2x2"
                                              : "4");
}

/* Returns NaN if the result is undefined or rounded. */
static double convert_number(double x, enum scalar_kind from, enum scalar_kind to)
{
    if (isnan(x) || (to == FLOAT && (float)x != x) || fabs(x) > 0x1p52)
        return NAN;
    if (from == FLOAT && to != FLOAT && to != BOOL && (x >= 0x1p31 || x <= (to == UINT ? -1 : -0x1p31)))
        return NAN;
    return to == BOOL    ? x != 0
           : to == FLOAT ? x
           : to == UINT  ? (uint32_t)(int64_t)x
                         : (double)(int32_t)(int64_t)x;
}

static struct test_expression make_operand(struct expression_generator *generator)
{
    static const double numbers[] = {0, 1, 2, 3, 5, -1, -2, -7, 0.5, -1.5, 2.25};
    struct test_expression value = {.text = arena_printf(generator->arena, "v%u", generator->random_count)};
    value.kind = get_random_index(generator, KIND_COUNT);
    value.is_scalar = get_random_index(generator, 2);
    if (generator->matrices && !value.is_scalar)
        value.kind = FLOAT;
    const char *type = get_type_name(generator, value.kind, value.is_scalar);
    text_printf(&generator->declarations, "$ %s %s = %s(", type, value.text, type);
    for (int component = 0; component < COMPONENTS; component++) {
        value.components[component] = value.components[0];
        if (component && value.is_scalar)
            continue;
        double number = numbers[get_random_index(generator, COUNT_OF(numbers))];
        value.components[component] =
            convert_number(value.kind == UINT ? fabs(number) : number, FLOAT, value.kind);
        text_printf(&generator->declarations, "%s%g", component ? ", " : "", value.components[component]);
    }
    text_add(&generator->declarations, ");\n");
    return value;
}

enum operation_trait {
    RETURNS_BOOL = 1,
    RETURNS_INT = 2,
    TAKES_BOOL = 4,
    TAKES_FLOAT = 8,
    ONLY_INTEGERS = 16,
    NO_BOOLS = 32, /* the intrinsic has no overload that defines the result type for a bool */
    REDUCES = 64,
    SHIFTS = 128 | ONLY_INTEGERS,
};

/* clang-format off */
#define OPERATIONS(X) \
    X(negate, "(-A)", 1, 0, -a) \
    X(logical_not, "(!A)", 1, TAKES_BOOL | RETURNS_BOOL, !a) \
    X(complement, "(~A)", 1, ONLY_INTEGERS, -a - 1) \
    X(absolute, "abs(A)", 1, NO_BOOLS, fabs(a)) \
    X(signum, "sign(A)", 1, NO_BOOLS | RETURNS_INT, (a > 0) - (a < 0)) \
    X(round_down, "floor(A)", 1, TAKES_FLOAT, floor(a)) \
    X(fraction, "frac(A)", 1, TAKES_FLOAT, a - floor(a)) \
    X(saturate, "saturate(A)", 1, TAKES_FLOAT, fmin(fmax(a, 0), 1)) \
    X(any, "any(A)", 1, TAKES_BOOL | RETURNS_BOOL | REDUCES, a) \
    X(not_all, "(!all(A))", 1, TAKES_BOOL | RETURNS_BOOL | REDUCES, !a) \
    X(add, "(A + B)", 2, 0, a + b) \
    X(subtract, "(A - B)", 2, 0, a - b) \
    X(multiply, "(A * B)", 2, 0, a * b) \
    X(divide, "(A / B)", 2, 0, b != 0 ? a / b : NAN) \
    X(modulo, "(A % B)", 2, 0, fmod(a, b)) \
    X(float_modulo, "fmod(A, B)", 2, TAKES_FLOAT, fmod(a, b)) \
    X(less, "(A < B)", 2, RETURNS_BOOL, a < b) \
    X(greater_equal, "(A >= B)", 2, RETURNS_BOOL, a >= b) \
    X(equal, "(A == B)", 2, RETURNS_BOOL, a == b) \
    X(unequal, "(A != B)", 2, RETURNS_BOOL, a != b) \
    X(logical_and, "(A && B)", 2, TAKES_BOOL | RETURNS_BOOL, a && b) \
    X(logical_or, "(A || B)", 2, TAKES_BOOL | RETURNS_BOOL, a || b) \
    X(bit_and, "(A & B)", 2, ONLY_INTEGERS, (double)((int64_t)a & (int64_t)b)) \
    X(bit_xor, "(A ^ B)", 2, ONLY_INTEGERS, (double)((int64_t)a ^ (int64_t)b)) \
    X(shift_left, "(A << B)", 2, SHIFTS, b >= 0 && b < 16 ? a * exp2(b) : NAN) \
    X(shift_right, "(A >> B)", 2, SHIFTS, b >= 0 && b < 16 ? floor(a / exp2(b)) : NAN) \
    X(minimum, "min(A, B)", 2, NO_BOOLS, fmin(a, b)) \
    X(maximum, "max(A, B)", 2, NO_BOOLS, fmax(a, b)) \
    X(step, "step(A, B)", 2, TAKES_FLOAT, b >= a) \
    X(dot, "dot(A, B)", 2, NO_BOOLS | REDUCES, a * b) \
    X(clamp, "clamp(A, B, C)", 3, NO_BOOLS, b <= c ? fmin(fmax(a, b), c) : NAN) \
    X(lerp, "lerp(A, B, C)", 3, TAKES_FLOAT, a + (b - a) * c) \
    X(mad, "mad(A, B, C)", 3, NO_BOOLS, a * b + c)

#define DEFINE(name, pattern, arity, traits, result) \
    static double name(double a, [[maybe_unused]] double b, [[maybe_unused]] double c) { return result; }
#define LIST(name, pattern, arity, traits, result) {pattern, arity, traits, name},
OPERATIONS(DEFINE)

static const struct test_operation {
    const char *pattern;
    unsigned arity, traits;
    double (*compute)(double, double, double);
} operations[] = {OPERATIONS(LIST)};
/* clang-format on */

static const char *print_expression(struct expression_generator *generator, const char *pattern,
                                    const struct test_expression *operands)
{
    struct text text = {.arena = generator->arena};
    for (; *pattern; pattern++)
        if (*pattern >= 'A' && *pattern <= 'C')
            text_add(&text, operands[*pattern - 'A'].text);
        else
            text_add_bytes(&text, pattern, 1);
    return text_get_string(&text);
}

static struct test_expression apply_operation(struct expression_generator *generator,
                                              const struct test_operation *op,
                                              const struct test_expression *operands)
{
    enum scalar_kind kind = INT;
    struct test_expression value = {.is_scalar = true};
    for (unsigned i = 0; i < op->arity; i++) {
        if ((op->traits & ONLY_INTEGERS && operands[i].kind == FLOAT) ||
            (op->traits & NO_BOOLS && operands[i].kind == BOOL))
            return value;
        if (!i || (op->traits & SHIFTS) != SHIFTS)
            kind = MAX(kind, operands[i].kind);
        value.is_scalar &= operands[i].is_scalar;
    }
    if (generator->matrices && op->compute == dot && !value.is_scalar)
        return value;
    kind = op->traits & TAKES_BOOL ? BOOL : op->traits & TAKES_FLOAT ? FLOAT : kind;
    value.kind = op->traits & RETURNS_BOOL ? BOOL : op->traits & RETURNS_INT ? INT : kind;
    double sum = 0;
    for (int component = 0; component < COMPONENTS; component++) {
        double x[3] = {};
        for (unsigned i = 0; i < op->arity; i++)
            x[i] = convert_number(operands[i].components[component], operands[i].kind, kind);
        value.components[component] = isnan(x[0] + x[1] + x[2]) ? NAN : op->compute(x[0], x[1], x[2]);
        sum += component && value.is_scalar ? 0 : value.components[component];
    }
    for (int component = 0; component < COMPONENTS; component++)
        value.components[component] =
            convert_number(op->traits & REDUCES ? sum : value.components[component], INT, value.kind);
    value.is_scalar |= (op->traits & REDUCES) != 0;
    value.text = print_expression(generator, op->pattern, operands);
    return value;
}

static struct test_expression make_cast(struct expression_generator *generator, struct test_expression from)
{
    struct test_expression value = {.kind = get_random_index(generator, KIND_COUNT)};
    value.is_scalar = get_random_index(generator, 2);
    value.text = arena_printf(generator->arena, "((%s)%s)",
                              get_type_name(generator, value.kind, value.is_scalar), from.text);
    for (int component = 0; component < COMPONENTS; component++)
        value.components[component] =
            convert_number(from.components[value.is_scalar ? 0 : component], from.kind, value.kind);
    return value;
}

static struct test_expression make_select(struct expression_generator *generator,
                                          const struct test_expression *operands)
{
    if (generator->matrices && !operands[0].is_scalar)
        return (struct test_expression){};
    struct test_expression value = {
        print_expression(generator, "(A ? B : C)", operands), MAX(operands[1].kind, operands[2].kind),
        .is_scalar = operands[0].is_scalar && operands[1].is_scalar && operands[2].is_scalar};
    for (int component = 0; component < COMPONENTS; component++) {
        const struct test_expression *arm = &operands[operands[0].components[component] != 0 ? 1 : 2];
        value.components[component] = convert_number(arm->components[component], arm->kind, value.kind);
    }
    return value;
}

/* Non-float matrices can crash glslang, which runs in this process. */
static bool is_usable(const struct expression_generator *generator, const struct test_expression *value)
{
    return value->text && (!generator->matrices || value->is_scalar || value->kind == FLOAT) &&
           !isnan(value->components[0] + value->components[1] + value->components[2] + value->components[3]);
}

static struct test_expression make_expression(struct expression_generator *generator, unsigned depth)
{
    enum { CASTS = 4, SELECTS = 3 };
    struct test_expression value = depth ? (struct test_expression){} : make_operand(generator);
    while (!is_usable(generator, &value)) {
        unsigned choice = get_random_index(generator, CASTS + SELECTS + COUNT_OF(operations));
        const struct test_operation *op = choice < COUNT_OF(operations) ? &operations[choice] : nullptr;
        unsigned arity = op ? op->arity : choice < COUNT_OF(operations) + CASTS ? 1 : 3;
        struct test_expression operands[3] = {};
        for (unsigned i = 0; i < arity; i++)
            operands[i] = make_expression(generator, get_random_index(generator, depth));
        value = op           ? apply_operation(generator, op, operands)
                : arity == 1 ? make_cast(generator, operands[0])
                             : make_select(generator, operands);
    }
    return value;
}

struct expression_run {
    struct arena *arena;
    const char *text;
    double components[COMPONENTS];
};

static void evaluate_shader(void *data)
{
    struct expression_run *run = data;
    struct hlsl_entry entry = read_entry(run->arena, run->text, STAGE_FRAGMENT, "main");
    ir_module *module = read_entry(run->arena, hlsl_assemble_file(&entry, 1), STAGE_FRAGMENT, "main").module;
    struct shader_inputs inputs = {.seed = 1, .overrides.arena = run->arena};
    struct run_result outcome =
        interpreter_run(interpreter_create(module), &(struct invocation){.inputs = &inputs});
    for (int component = 0; component < COMPONENTS; component++)
        run->components[component] =
            outcome.observations.count ? outcome.observations.items[0].components[component].f : NAN;
}

/* Returns false if the shader passes through, which is not a wrong result. */
static bool check_expression(const struct expression_generator *generator,
                             const struct test_expression *value, const char *storage)
{
    struct text text = {.arena = generator->arena};
    for (const char *at = text_get_string(&generator->declarations); *at; at++)
        text_add_bytes(&text, *at == '$' ? storage : at, *at == '$' ? strlen(storage) : 1);
    text_printf(&text, "float4 main() : SV_Target { %s x = %s; return %s; }",
                get_type_name(generator, FLOAT, value->is_scalar), value->text,
                generator->matrices && !value->is_scalar ? "float4(x[0], x[1])" : "x");
    struct expression_run run = {generator->arena, .text = text_get_string(&text)};
    if (arena_try(generator->arena, evaluate_shader, &run))
        return false;
    for (int component = 0; component < COMPONENTS; component++)
        if (!CHECK_THAT(run.components[component] == (float)value->components[component],
                        "component %d is %g, not %g, in\n%s", component, run.components[component],
                        value->components[component], run.text))
            break;
    return true;
}

static double evaluate_expression(struct arena *arena, const char *declarations, const char *expression)
{
    struct expression_run run = {
        arena, .text = arena_printf(arena, "%s float4 main() : SV_Target { return (%s).x; }", declarations,
                                    expression)};
    const char *failure = arena_try(arena, evaluate_shader, &run);
    return CHECK_THAT(!failure, "%s: %s", expression, failure) ? run.components[0] : NAN;
}

static void test_intrinsics_convert_calls_like_variables(void)
{
    static const char *const intrinsics[] = {"abs",       "all",   "asuint",    "ceil",         "cos",
                                             "countbits", "exp2",  "f16tof32",  "firstbithigh", "isfinite",
                                             "length",    "log2",  "normalize", "rcp",          "reversebits",
                                             "round",     "rsqrt", "saturate",  "sqrt"};
    static const char *const types[] = {"bool", "int", "uint", "float", "min16int"};
    for (size_t i = 0; i < COUNT_OF(intrinsics) * COUNT_OF(types); i++) {
        struct arena *arena = arena_create();
        const char *intrinsic = intrinsics[i / COUNT_OF(types)], *type = types[i % COUNT_OF(types)];
        const char *declarations =
            arena_printf(arena, "static %s2 v = {3, 4}; %s2 same(int, int) { return v; }", type, type);
        const char *call = arena_printf(arena, "%s(same(0, 0))", intrinsic);
        double expected = evaluate_expression(arena, declarations, arena_printf(arena, "%s(v)", intrinsic)),
               actual = evaluate_expression(arena, declarations, call);
        CHECK_THAT(actual == expected, "%s of %s is %g, not %g", call, type, actual, expected);
        arena_destroy(arena);
    }
}

static void test_expressions_keep_their_values(void)
{
    unsigned accepted = 0;
    for (unsigned seed = 0; seed < seed_count; seed++) {
        struct arena *arena = arena_create();
        struct expression_generator expression_generator = {arena, seed, .matrices = seed % 4 == 0,
                                                            .declarations.arena = arena};
        struct test_expression value = make_expression(&expression_generator, 1 + seed % 3);
        accepted += check_expression(&expression_generator, &value, "static") +
                    check_expression(&expression_generator, &value, "static const");
        arena_destroy(arena);
    }
    CHECK_THAT(accepted >= 2 * seed_count * 3 / 4, "only %u of %u shaders were regenerated", accepted,
               2 * seed_count);
}

int main(int count, char **arguments)
{
    seed_count = count > 1 ? (unsigned)strtoul(arguments[1], nullptr, 10) : seed_count;
    RUN_TEST(test_intrinsics_convert_calls_like_variables);
    RUN_TEST(test_expressions_keep_their_values);
    return check_finish();
}
