/* The linker replaces the self-check with a stub that fails whenever a given rule has applied. */
#include "passes/pipeline.h"
#include "tests/verify/shaders.h"

static const char *failing_rule; /* if null, the stub always fails */

static bool has_applied(const struct program *program, const char *rule)
{
    array_each (finding, &program->findings)
        if (finding->kind == FINDING_REWRITE && strcmp(finding->rule->name, rule) == 0)
            return true;
    return false;
}

const char *__wrap_self_check_program(struct program *program);
const char *__wrap_self_check_program(struct program *program)
{
    return !failing_rule || has_applied(program, failing_rule) ? "it differs" : nullptr;
}

static struct program optimize_with_failure(const char *rule)
{
    static struct pass_options options = {.host = true};
    options.target = target_find(nullptr);
    struct program program = {.arena = arena, .options = &options, .name = "test"};
    program.stages[STAGE_FRAGMENT].module = read_shader(
        STAGE_FRAGMENT, "in vec3 a, b; uniform vec3 u; out vec4 o;"
                        "void main() { o = vec4(a * exp2(sin(u)), dot(normalize(a), normalize(b))); }");
    failing_rule = rule;
    pipeline_run(&program);
    return program;
}

static const char *get_note(const struct program *program)
{
    array_each (finding, &program->findings)
        if (finding->rule == &self_check_rule)
            return finding->message;
    return "";
}

static void test_rolls_back_only_the_failing_rule(void)
{
    struct program program = optimize_with_failure("none");
    CHECK(has_applied(&program, "normalize-dot") && has_applied(&program, "hoist-value") &&
          !*get_note(&program));

    program = optimize_with_failure("normalize-dot");
    CHECK(!has_applied(&program, "normalize-dot") && has_applied(&program, "hoist-value") && program.host);
    CHECK_CONTAINS(get_note(&program), "rolled back normalize-dot");

    program = optimize_with_failure("hoist-value");
    CHECK(has_applied(&program, "normalize-dot") && !has_applied(&program, "hoist-value") && !program.host);
}

static void test_rolls_back_all_rules_as_a_last_resort(void)
{
    struct program program = optimize_with_failure(nullptr);
    CHECK(!program.stages[STAGE_FRAGMENT].rewritten && !program.host);
    CHECK_CONTAINS(get_note(&program), "rolled back every rewrite");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_rolls_back_only_the_failing_rule);
    RUN_TEST(test_rolls_back_all_rules_as_a_last_resort);
    arena_destroy(arena);
    return check_finish();
}
