/* Resolved source text must give the tokens of the original, without -D or includes, for every driver. */
#include "driver/frontend/source/resolve.h"
#include "tests/check.h"

enum { MAX_FILES = 6, DRIVER_COUNT = 4 };

static struct arena *arena;

/* files[0] is the shader, and files[N] is included as "N". */
struct resolve_project {
    const char *files[MAX_FILES], *defines[4];
};

struct resolve_build {
    const struct resolve_project *project;
    unsigned driver; /* bit 0 defines GL_A, and bit 1 GL_B */
    struct preprocess_options options;
    struct lowered lowered;
};

static bool find_file(void *data, const char *name, const char *, bool, struct raw_file *found)
{
    const struct resolve_project *project = data;
    unsigned index = (unsigned)(*name - '0');
    if (index >= MAX_FILES || !project->files[index])
        return false;
    *found = (struct raw_file){name, project->files[index], strlen(project->files[index])};
    return true;
}

static bool find_driver_macro(void *data, const char *name, const char **value)
{
    const struct resolve_build *build = data;
    bool is_defined =
        (!strcmp(name, "GL_A") && build->driver & 1) || (!strcmp(name, "GL_B") && build->driver & 2);
    *value = is_defined ? "1" : nullptr;
    return true;
}

static void run_build(void *data)
{
    struct resolve_build *build = data;
    const char *text = build->project->files[0];
    sources_add_file(&build->lowered.sources, &(struct raw_file){"0", text, strlen(text)});
    build->lowered.unit = preprocess_source(&build->lowered.sources, &build->options);
}

static struct resolve_build *preprocess_project(const struct resolve_project *project, unsigned driver)
{
    struct resolve_build *build = arena_new(arena, struct resolve_build, 1);
    *build = (struct resolve_build){project,
                                    driver,
                                    {.defines = project->defines,
                                     .include = find_file,
                                     .include_data = (void *)project,
                                     .builtin = find_driver_macro,
                                     .builtin_data = build},
                                    {.sources = {.arena = arena}}};
    while (project->defines[build->options.define_count])
        build->options.define_count++;
    return sources_try(&build->lowered.sources, run_build, build) ? build : nullptr;
}

static const char *print_tokens(const struct resolve_build *build)
{
    if (!build)
        return "(error)";
    struct text text = {.arena = arena};
    array_each (token, &build->lowered.unit.tokens)
        if (token->kind != TOKEN_DIRECTIVE)
            text_printf(&text, "%.*s ", (int)token->length, token->text);
    return text_get_string(&text);
}

/* Returns the resolved text, or "(input)", after comparing its tokens under every driver. */
static const char *resolve_and_compare(const struct resolve_project *project)
{
    const struct resolve_build *build = preprocess_project(project, 0);
    struct text text = {.arena = arena};
    if (!CHECK(build) || !resolve_source(&text, &build->lowered, &build->options, 0))
        return "(input)";
    struct resolve_project resolved = {.files = {text_get_string(&text)}};
    for (unsigned driver = 0; driver < DRIVER_COUNT; driver++)
        CHECK_STRING(print_tokens(preprocess_project(&resolved, driver)),
                     print_tokens(preprocess_project(project, driver)));
    return text_get_string(&text);
}

#define RESOLVE(...) resolve_and_compare(&(struct resolve_project){.files = __VA_ARGS__})

static void test_defines_only_used_macros(void)
{
    CHECK_STRING(RESOLVE({"a // N\nN_2"}, {"N=1"}), "(input)");
    CHECK_STRING(RESOLVE({"// head\r\n#version 330 // tail\r\n  N\r\n"}, {"M=2", "UNUSED", "N=M+1 // x\ny"}),
                 "// head\n#version 330 // tail\n#undef M\n#define M 2\n#undef N\n#define N M+1 y\n  N\n");
    CHECK_STRING(RESOLVE({"#ifdef GL_A\nF(2)\n#endif"}, {"F(x)=x"}),
                 "#undef F\n#define F(x) x\n#ifdef GL_A\nF(2)\n#endif\n");
    CHECK_CONTAINS(RESOLVE({"#define J(a) USE_##a\nJ(FOG)"}, {"USE_FOG=7"}), "#define USE_FOG 7\n");
    CHECK_CONTAINS(RESOLVE({"N a"}, {"N=\\"}), "\\/**/\n");
}

static void test_avoids_reserved_names_and_redefinitions(void)
{
    CHECK_STRING(RESOLVE({"#ifdef GL_C\n#extension GL_C : enable\n#endif\n"}, {"GL_C"}),
                 "#undef SHADERHONE_GL_C\n#define SHADERHONE_GL_C 1\n"
                 "#ifdef SHADERHONE_GL_C\n#extension GL_C : enable\n#endif\n");
    CHECK_CONTAINS(RESOLVE({"__X"}, {"__X=3"}), "#define SHADERHONE_0_0_X 3\n");
    CHECK_STRING(RESOLVE({"#define N 2\nN\n"}, {"N=1"}), "#undef N\n#define N 1\n#undef N\n#define N 2\nN\n");
    CHECK_STRING(RESOLVE({"#ifndef N\n#define N 2\n#endif\n"}, {"N=1"}),
                 "#undef N\n#define N 1\n#ifndef N\n#define N 2\n#endif\n");
}

static void test_inlines_files_with_their_comments(void)
{
    CHECK_STRING(RESOLVE({"#extension GL_GOOGLE_include_directive : require\n  #include \"1\" // why\nb\n",
                          "\xef\xbb\xbf/* one */\r\n\ta // end\\"}),
                 "\n  // why\n/* one */\n\ta // end\\\n\n\nb\n");
    CHECK_STRING(RESOLVE({"#include <1>\n#include <1>\n", "#pragma once\na\n"}), "\na\n\n");
    CHECK_STRING(RESOLVE({"#include <1>\n#include <1>\n", "#if !defined(G)\n#define G\na\n#endif\n"}),
                 "#if !defined(G)\n#define G\na\n#endif\n\n");
    CHECK_STRING(RESOLVE({"#include <1>\n#include <1>\n", "a\n"}), "a\n\na\n\n");
    CHECK_CONTAINS(RESOLVE({"#ifndef SECOND\n#define SECOND\n#include <0>\n#else\na\n#endif\n"}), "#error");
}

static void test_inlines_files_of_skipped_branches(void)
{
    CHECK_STRING(RESOLVE({"#ifdef GL_A\n#include <1>\n#else\n#include <2>\n#endif\n", "a", "b"}),
                 "#ifdef GL_A\na\n\n#else\nb\n\n#endif\n");
    CHECK_STRING(RESOLVE({"#ifdef __cplusplus\n#include <cmath>\n#endif\n"}), "(input)");
    CHECK_CONTAINS(RESOLVE({"#if 0\n#include <1>\n#endif\na\n", "#endif\n"}), "#if 0\n#error");
    CHECK_CONTAINS(
        RESOLVE({"#ifdef GL_A\n#define H <1>\n#else\n#define H \"2\"\n#endif\n#include H\n", "a", "b"}),
        "\na\n#else\nb\n#endif\n");
}

static void test_keeps_line_and_file_numbers(void)
{
    CHECK_CONTAINS(RESOLVE({"#version 330\nN __LINE__\n#line 20 3\n#include <1>\n__LINE__ __FILE__",
                            "\n__LINE__\n#line 7 9\n__FILE__"},
                           {"N"}),
                   "#line 21 3\n__LINE__");
}

static unsigned get_random(uint64_t *seed, unsigned limit)
{
    *seed = hash_mix(*seed, 1);
    return (unsigned)(*seed >> 32) % limit;
}

static void generate_lines(struct text *text, uint64_t *seed, unsigned first_file, unsigned depth)
{
    static const char *const conditions[] = {"ifdef GL_A", "ifndef GL_B", "if N > 1", "ifdef M", "ifdef G2"};
    for (unsigned count = 1 + get_random(seed, 4); count--;) {
        unsigned kind = get_random(seed, depth < 2 ? 12 : 9);
        if (kind < 4 && first_file < MAX_FILES) {
            text_printf(text, "#include <%u>\n", first_file + get_random(seed, MAX_FILES - first_file));
        } else if (kind == 4) {
            text_add(text, (const char *[]){"#undef M\n", "#define M\n", "#undef G3\n",
                                            "#define G4\n"}[get_random(seed, 4)]);
        } else if (kind < 9) {
            text_printf(text, "t%u %s\n", get_random(seed, 100), get_random(seed, 30) ? "N" : "__LINE__");
        } else {
            text_printf(text, "#%s\n", conditions[get_random(seed, COUNT_OF(conditions))]);
            generate_lines(text, seed, first_file, depth + 1);
            text_add(text, "#else\n");
            generate_lines(text, seed, first_file, depth + 1);
            text_add(text, "#endif\n");
        }
    }
}

static void test_keeps_the_tokens_of_random_projects(void)
{
    unsigned resolved_count = 0;
    for (uint64_t case_index = 1; case_index <= 500; case_index++) {
        uint64_t seed = case_index;
        struct resolve_project project = {.defines = {"N=2", get_random(&seed, 4) ? "UNUSED" : "G1"}};
        for (unsigned index = 0; index < MAX_FILES; index++) {
            struct text text = {.arena = arena};
            unsigned guard_kind = index ? get_random(&seed, 4) : 0;
            text_add(&text, guard_kind & 1 ? "#pragma once\n" : "");
            if (guard_kind & 2)
                text_printf(&text, "#ifndef G%u\n#define G%u\n", index, index);
            /* A file with #pragma once may close a cycle. */
            generate_lines(&text, &seed, guard_kind & 1 && index > 1 ? index - 1 : index + 1, 0);
            text_add(&text, guard_kind & 2 ? "#endif\n" : "");
            project.files[index] = text_get_string(&text);
        }
        resolved_count += strcmp(resolve_and_compare(&project), "(input)") != 0;
        arena_destroy(arena);
        arena = arena_create();
    }
    CHECK(resolved_count > 400);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_defines_only_used_macros);
    RUN_TEST(test_avoids_reserved_names_and_redefinitions);
    RUN_TEST(test_inlines_files_with_their_comments);
    RUN_TEST(test_inlines_files_of_skipped_branches);
    RUN_TEST(test_keeps_line_and_file_numbers);
    RUN_TEST(test_keeps_the_tokens_of_random_projects);
    arena_destroy(arena);
    return check_finish();
}
