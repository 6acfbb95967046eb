/* Checks that the C header, the ES module and the manifest derive the same uniforms, and that the header
 * compiles without warnings from C99 to C23 and from C++11 to C++23.
 *
 *     host-agreement [--time] DIRECTORY_OR_STEM... [-- OPTIONS]
 *
 * --time also prints the host's time for one draw. */
#include "driver/backend/host/host.h"
#include "passes/verify/inputs.h"
#include "tests/render/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TIMED_DRAWS = 2000 };

/* Libraries round sin and pow differently, and later steps magnify that. */
static const double tolerance = 1e-4;

struct expected_number {
    const char *program, *uniform;
    double number;
};

/* All programs go into one C file and one script, since starting a compiler costs more than using it. */
struct agreement_batch {
    struct arena *arena;
    const char *directory;
    struct render_string_list options;
    struct text includes, c, javascript;
    ARRAY(struct expected_number) expected;
    ARRAY(double) library_nanoseconds;
    size_t programs, hoisted_count;
};

static const char c_helpers[] =
    "#include <stdio.h>\n#include <time.h>\n"
    "void show(const void *word, int is_float) { float f; int32_t i; memcpy(&f, word, 4); memcpy(&i, word, "
    "4);\n"
    "    printf(\"%.17g\\n\", is_float ? (double)f : (double)i); }\n"
    "#define TIME(derive) do { void (*volatile call)(const uniforms_t *, derived_t *) = derive; clock_t "
    "start = clock();\\\n"
    "    for (int i = 0; i < DRAWS; i++) { call(&uniforms, &derived); }\\\n"
    "    fprintf(stderr, \"%g\\n\", 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / DRAWS); } while (0)\n"
    "int main(int count, char **arguments) {\n(void)count, (void)arguments;\n";

/* A mock of WebGL, and a function that builds the application's uniform object from GL's names. */
static const char javascript_helpers[] =
    "function upload(module, uniforms) {\n"
    "  const set = {}, keep = (name, numbers) => { set[name] = numbers; };\n"
    "  const gl = { getUniformLocation: (program, name) => name, uniform4fv: keep, uniform4iv: keep };\n"
    "  module.createUploader(gl, null)(uniforms);\n"
    "  return set;\n"
    "}\n"
    "function put(root, name, numbers) {\n"
    "  const [, path, indices] = name.match(/^(.*?)((?:\\[\\d+\\])*)$/);\n"
    "  const keys = path.match(/[^.[\\]]+/g), last = keys.pop();\n"
    "  for (const key of keys) root = root[key] ||= {};\n"
    "  if (indices) (root[last] ||= []).push(...numbers);\n"
    "  else root[last] = numbers.length > 1 ? numbers : numbers[0];\n"
    "}\n";

static void add_input_case(struct agreement_batch *batch, const char *program, const char *name,
                           struct host_evaluator *evaluator, enum input_style style)
{
    struct shader_inputs inputs = {.seed = batch->programs, .style = style, .overrides.arena = batch->arena};
    text_add(&batch->c, "{ static const uint32_t words[] = {");
    text_printf(&batch->javascript, "{ const module = await import('./%s.mjs'), uniforms = {};\n", name);
    array_each (input, &evaluator->inputs) {
        ir_type type = {.kind = input->kind,
                        .bits = 32,
                        .rows = input->components,
                        .columns = 1,
                        .components = input->components};
        inputs_get(&inputs, (struct input_name){.subject = FACT_UNIFORM, .name = input->name}, &type, 0,
                   input->value);
        text_printf(&batch->javascript, "put(uniforms, '%s', [", input->name);
        for (unsigned component = 0; component < input->components; component++) {
            /* Large integers test that the host wraps and divides as the shader does. */
            if (style == INPUTS_SIGNED && strstr(input->name, "wide") && input->kind != IR_FLOAT)
                input->value[component] =
                    scalar_from_bits(hash_mix(hash_bytes(input->name, strlen(input->name)), component),
                                     host_get_type(input->kind));
            text_printf(
                &batch->c, "%lluu, ",
                (unsigned long long)scalar_to_bits(input->value[component], host_get_type(input->kind)));
            text_printf(&batch->javascript, "%.17g, ",
                        scalar_to_number(input->value[component], host_get_type(input->kind)));
        }
        text_add(&batch->javascript, "]);\n");
    }
    text_printf(&batch->c,
                "0};\ntypedef %s_uniforms uniforms_t; typedef %s_derived derived_t; static uniforms_t "
                "uniforms; static derived_t derived;\n"
                "memcpy(&uniforms, words, sizeof uniforms); %s_derive(&uniforms, &derived);\n",
                name, name, name);
    if (style == INPUTS_TYPICAL)
        text_printf(&batch->c, "if (count > 1) { TIME(%s_derive); }\n", name);
    text_add(&batch->javascript, "const derived = upload(module, uniforms);\n");

    host_run(evaluator->machine);
    array_each (output, &evaluator->outputs)
        for (unsigned component = 0; component < output->components; component++)
            array_push(batch->arena, &batch->expected,
                       (struct expected_number){
                           program, output->name,
                           scalar_to_number(output->value[component], host_get_type(output->kind))});
    const struct host_plan *plan = evaluator->machine->plan;
    for (const struct host_output *output = plan->outputs.items;
         output < plan->outputs.items + plan->outputs.count; output++) {
        text_printf(&batch->c, "for (int i = 0; i < %u; i++) { show(&derived.%s%s%s[i / 4][i %% 4], %d); }\n",
                    4 * output->length, output->block ? output->block : "", output->block ? "." : "",
                    output->name, output->kind == IR_FLOAT);
        text_printf(&batch->javascript, "console.log(derived.%s.join('\\n'));\n", output->name);
    }
    text_add(&batch->c, "}\n");
    text_add(&batch->javascript, "}\n");
}

/* A shader test may compile only with the -D options of its first RUN line. */
static void add_test_macros(struct arena *arena, const struct render_program *program,
                            struct render_string_list *options)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const char *line =
            program->shaders[stage].text ? strstr(program->shaders[stage].text, "// RUN") : nullptr;
        struct render_string_list words =
            string_list_split(arena, line ? arena_copy(arena, line, strcspn(line, "\n")) : "", " ");
        array_each (word, &words)
            if (has_prefix(*word, "-D") && (*word)[2])
                string_list_add(arena, options, *word, nullptr);
    }
}

static const char *generate_host_code(struct agreement_batch *batch, const struct render_program *program,
                                      const char *language, const char *extension)
{
    struct arena *arena = batch->arena;
    const char *name = arena_printf(arena, "p%zu", batch->programs),
               *directory = system_create_temp_directory(arena);
    struct render_string_list options = {}, files = {};
    string_list_add(arena, &options, "--host", "--host-language", language, "--host-name", name, nullptr);
    if (render_is_gl_program(program) && !render_contains_text(program, " es") &&
        render_contains_text(program, "#version") && !render_contains_text(program, "#version 100"))
        string_list_add(arena, &options, "--api", "gl", nullptr);
    add_test_macros(arena, program, &options);
    string_list_append(arena, &options, &batch->options);
    render_optimize_program(arena, program, &options, directory, nullptr);
    system_list_files(arena, directory, &files);
    array_each (file, &files)
        if (has_suffix(*file, extension))
            return arena_copy(arena, *file, strlen(*file) - strlen(extension));
    arena_fail(arena, "%s: no %s file was written", program->stem, extension);
}

static void time_library(struct agreement_batch *batch, struct host_evaluator *evaluator)
{
    clock_t start = clock();
    for (int i = 0; i < TIMED_DRAWS / 10; i++)
        host_run(evaluator->machine);
    array_push(batch->arena, &batch->library_nanoseconds,
               1e10 * (double)(clock() - start) / CLOCKS_PER_SEC / TIMED_DRAWS);
}

static void add_program(struct agreement_batch *batch, const struct render_program *program, bool timed)
{
    struct arena *arena = batch->arena;
    batch->programs++;
    const char *stem = generate_host_code(batch, program, "c", ".h"),
               *name = arena_printf(arena, "%s", path_get_file_name(stem));
    size_t size;
    const char *manifest = system_read_file(arena, arena_printf(arena, "%s.json", stem), &size);
    struct host_evaluator *evaluator = host_load_manifest(arena, manifest, size);
    text_printf(&batch->includes, "#include \"%s.h\" /* %s */\n", stem, program->stem);
    if (!evaluator->outputs.count)
        return;
    batch->hoisted_count++;
    for (char *dot = strchr(name, '.'); dot; dot = strchr(dot, '.'))
        *dot = '_';
    const char *module = system_read_file(
        arena, arena_printf(arena, "%s.js", generate_host_code(batch, program, "js", ".js")), &size);
    system_write_file(arena, arena_printf(arena, "%s/%s.mjs", batch->directory, name), module, size);
    for (enum input_style style = 0; style < INPUT_STYLE_COUNT; style++) {
        add_input_case(batch, program->stem, name, evaluator, style);
        if (timed && style == INPUTS_TYPICAL)
            time_library(batch, evaluator);
    }
}

static struct command_result run_command(struct agreement_batch *batch, const char *line)
{
    struct render_string_list command = string_list_split(batch->arena, line, " ");
    struct command_result result = system_run_command(batch->arena, batch->directory, &command);
    if (result.status != 0)
        arena_fail(batch->arena, "`%s` failed:\n%.4000s", line, result.errors);
    return result;
}

static size_t count_disagreements(struct agreement_batch *batch, const char *implementation,
                                  const char *numbers)
{
    size_t mismatch_count = 0;
    array_each (expected, &batch->expected) {
        char *end;
        double number = strtod(numbers, &end);
        if (end == numbers)
            arena_fail(batch->arena, "%s printed too few numbers", implementation);
        numbers = end;
        bool is_near =
            isfinite(expected->number) &&
            fabs(number - expected->number) <=
                tolerance * fmax(1, fmin(fabs(expected->number), 1e4)) + 1e-6 * fabs(expected->number);
        if (is_near || number == expected->number || (isnan(number) && isnan(expected->number)))
            continue;
        if (mismatch_count++ < 20)
            printf("%s: %s: %s gives %.9g, the manifest %.9g\n", expected->program, expected->uniform,
                   implementation, number, expected->number);
    }
    return mismatch_count;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const char *implementation, double *nanoseconds, size_t count)
{
    qsort(nanoseconds, count, sizeof(double), compare_doubles);
    printf("%s: median %.0f ns a draw, 90th percentile %.0f, slowest %.0f\n", implementation,
           nanoseconds[count / 2], nanoseconds[count * 9 / 10], nanoseconds[count - 1]);
}

static int run_comparison(struct arena *arena, int count, char **arguments)
{
    struct agreement_batch batch = {.arena = arena,
                                    .directory = system_create_temp_directory(arena),
                                    .includes.arena = arena,
                                    .c.arena = arena,
                                    .javascript.arena = arena};
    struct render_programs programs = {};
    bool timed = false, in_options = false;
    for (int i = 1; i < count; i++) {
        if (in_options)
            string_list_add(arena, &batch.options, arguments[i], nullptr);
        else if (are_strings_equal(arguments[i], "--"))
            in_options = true;
        else if (are_strings_equal(arguments[i], "--time"))
            timed = true;
        else
            render_find_programs(arena, arguments[i], &programs);
    }
    array_each (program, &programs)
        add_program(&batch, program, timed);
    if (!batch.expected.count)
        arena_fail(arena, "nothing was hoisted, so there is nothing to compare");

    const char *c = arena_printf(arena, "#define DRAWS %d\n%s%s%sreturn 0;\n}\n", 10 * TIMED_DRAWS,
                                 text_get_string(&batch.includes), c_helpers, text_get_string(&batch.c));
    const char *javascript =
        arena_printf(arena, "%s%s", javascript_helpers, text_get_string(&batch.javascript));
    system_write_file(arena, arena_printf(arena, "%s/all.c", batch.directory), c, strlen(c));
    system_write_file(arena, arena_printf(arena, "%s/all.mjs", batch.directory), javascript,
                      strlen(javascript));
    const char *strict = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Werror";
    const char *dialects[] = {"c++ -std=c++11", "c++ -std=c++23", "c -std=c23"};
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        run_command(&batch, arena_printf(arena, "cc -x %s %s -fsyntax-only all.c", dialects[i], strict));
    run_command(&batch,
                arena_printf(arena, "cc -std=c99 %s %s all.c -o all -lm", strict, timed ? "-O2" : "-O0"));
    struct command_result header = run_command(&batch, timed ? "./all time" : "./all");
    size_t mismatch_count =
        count_disagreements(&batch, "the header", header.output) +
        count_disagreements(&batch, "the module", run_command(&batch, "node all.mjs").output);
    printf("%zu programs, %zu with derived uniforms; %zu numbers, %zu disagreements\n", batch.programs,
           batch.hoisted_count, batch.expected.count, mismatch_count);
    if (timed) {
        print_times("the library", batch.library_nanoseconds.items, batch.hoisted_count);
        char *times = (char *)header.errors;
        array_each (time, &batch.library_nanoseconds)
            *time = strtod(times, &times);
        print_times("the header", batch.library_nanoseconds.items, batch.hoisted_count);
    }
    return mismatch_count ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    return system_run_main(count, arguments, run_comparison);
}
