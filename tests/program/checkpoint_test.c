#include "passes/algebra/algebra.h"
#include "passes/analysis/refresh.h"
#include "passes/fetches/fetches.h"
#include "passes/flatten/flatten.h"
#include "passes/program/checkpoint.h"
#include "tests/verify/shaders.h"

static const char source[] = "in vec3 a, b; uniform float k; uniform sampler2D t; out vec4 o;"
                             "void main() {"
                             "  o = vec4(dot(normalize(a), normalize(b)));"
                             "  for (int i = 0; i < 3; i++)"
                             "    if (a[i] > k) o += texture(t, b.xy * sin(float(i))) * pow(abs(a.x), 3.0);"
                             "  for (int i = 0; i < int(k); i++) o = o.yzwx * exp(sin(b.x * k)) / b.y;"
                             "}";

static struct program create_program(void)
{
    static struct pass_options options;
    options.target = target_find(nullptr);
    struct program program = {.arena = arena, .options = &options};
    program.stages[STAGE_FRAGMENT].module = read_shader(STAGE_FRAGMENT, source);
    refresh_module(program.stages[STAGE_FRAGMENT].module);
    return program;
}

/* Returns the module's text after the passes. */
static const char *run_passes(struct program *program)
{
    const struct pass *passes[] = {&fetches_pass, &algebra_pass, &flatten_pass};
    ir_module *module = program->stages[STAGE_FRAGMENT].module;
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        program->current_pass = passes[i];
        passes[i]->run_stage(program, module);
        refresh_module(module);
    }
    return ir_dump(module);
}

static void test_restore_undoes_passes_in_place(void)
{
    struct program program = create_program();
    ir_module *module = program.stages[STAGE_FRAGMENT].module;
    ir_value *last_value = module->body->jump->previous;
    const char *initial_text = ir_dump(module);
    struct checkpoint start = program_save(&program);
    size_t finding_count = 0;
    for (int i = 0; i < 3; i++) {
        CHECK(strcmp(run_passes(&program), initial_text) != 0);
        CHECK(program.findings.count > 1 && (!i || program.findings.count == finding_count));
        finding_count = program.findings.count;
        program.used_error_budget = 0.5;
        program_restore(&program, &start);
        CHECK(strcmp(ir_dump(module), initial_text) == 0 && !ir_validate(module));
        CHECK(module->body->jump->previous == last_value && !program.findings.count &&
              !program.used_error_budget);
    }
}

static void test_restore_returns_to_a_later_checkpoint(void)
{
    struct program program = create_program();
    ir_module *module = program.stages[STAGE_FRAGMENT].module;
    struct checkpoint start = program_save(&program);
    const char *optimized_text = run_passes(&program);
    struct finding first_finding = program.findings.items[0];
    struct checkpoint optimized = program_save(&program);

    program_restore(&program, &start);
    program_report(&program, module, (struct finding){.kind = FINDING_NOTE});
    run_passes(&program);
    program_restore(&program, &optimized);
    CHECK(strcmp(ir_dump(module), optimized_text) == 0 && !ir_validate(module));
    CHECK(program.findings.items[0].rule == first_finding.rule);
    refresh_module(module);
    CHECK(strcmp(ir_dump(module), optimized_text) == 0);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_restore_undoes_passes_in_place);
    RUN_TEST(test_restore_returns_to_a_later_checkpoint);
    arena_destroy(arena);
    return check_finish();
}
