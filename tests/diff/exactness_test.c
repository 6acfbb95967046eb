/* Each shader has an expression that diff rewrites, unless another build depends on its rounding or has
 * different ranges. */
#include "driver/diff/selection.h"
#include "driver/frontend/glsl/glsl.h"
#include "tests/check.h"

static struct arena *arena;

#define HASH_OF(value) "fract(sin(dot(" value ", vec3(12.9, 78.2, 37.7))) * 43758.5)"
#define IF_GRAIN(text) "\n#ifdef GRAIN\n" text "\n#endif\n"

struct shader_case {
    const char *globals, *statements; /* the statements follow the declaration of `p` */
};

static bool find_include(void *, const char *name, const char *, bool, struct raw_file *found)
{
    const char *text = !strcmp(name, "grain") ? "color.b = " HASH_OF("p") ";" : "color.rgb += p * 0.5;";
    *found = (struct raw_file){name, text, strlen(text)};
    return true;
}

static const char *make_patch(enum stage stage, const char *text)
{
    static const char *const defines[] = {"MODE=0", "SCALE=2.0", "LOW=0.5"};
    /* Without --host, every output of a vertex shader keeps its arithmetic. */
    struct pass_options options = {.target = target_find(nullptr), .host = stage == STAGE_VERTEX};
    struct diff_input input = {{.file = {"shader", text, strlen(text)},
                                .stage = stage,
                                .preprocess = {defines, COUNT_OF(defines), .include = find_include}},
                               glsl_lower,
                               &options};
    struct diff_result result = diff_run(arena, &input, 1);
    CHECK_STRING(result.costs->failure ? result.costs->failure : "", "");
    return result.files.count ? result.files.items->hunks : "";
}

static void check_cases(enum stage stage, const struct shader_case *cases, size_t count, bool expects_edit)
{
    for (size_t i = 0; i < count; i++) {
        const char *text = arena_printf(
            arena,
            "#version 330\nin vec3 a, b;\nout vec4 color;\n%s\nvoid main()\n{\n"
            "vec3 p = b * dot(normalize(a), normalize(b));\ncolor = vec4(max(p, 0.0), 1.0);\n%s\n}\n",
            cases[i].globals, cases[i].statements);
        if (!CHECK((strstr(make_patch(stage, text), "-vec3 p") != nullptr) == expects_edit))
            fprintf(stderr, "%s\n", text);
    }
}

static void test_preserves_values_hashed_in_other_builds(void)
{
    static const struct shader_case cases[] = {
        {"", IF_GRAIN("color.b = " HASH_OF("p") ";")},
        {"", "\n#if MODE == 1\ncolor.g = 0.0;\n#elif MODE == 2\ncolor.rgb = floor(p * 4.0);\n#endif\n"},
        {"", "vec3 q = p + a;" IF_GRAIN("color.b = " HASH_OF("q") ";")},
        {"", IF_GRAIN("color = vec4(ivec4(color * 4.0));")},
        {"", IF_GRAIN("if (p.x == a.x) discard;")},
        {"", IF_GRAIN("gl_FragDepth = p.z;")},
        {"", IF_GRAIN("for (int i = 0; i < 50; i++) p = p * p + a;\ncolor.rgb = p;")},
        {"", "vec3 q = a;" IF_GRAIN("q.xy += p.xy;") "color.b = " HASH_OF("q") ";"},
        {"", "if (MODE == 1) color.b = " HASH_OF("p") ";"},
        {"const bool grain = MODE > 0;", "if (grain) { color.b = " HASH_OF("p") "; }"},
        {"", "color.b = sin(p.x * SCALE);"},
        {"struct Surface { vec3 tint, seed; };",
         "Surface s; s.tint = a; s.seed = p;" IF_GRAIN("color.b = " HASH_OF("s.seed") ";")},
        {"vec3 dither(vec3 tint, vec3 seed) { return tint + " HASH_OF("seed") "; }",
         IF_GRAIN("color.rgb = dither(vec3(0, 0, 1), p);")},
        {"", "float grain = " HASH_OF("p") ";" IF_GRAIN("color.b += grain;")},
        {"float hash(vec3 v) { return " HASH_OF("v") "; }",
         "color.b = hash(gl_FragCoord.xyz); float grain = hash(p);" IF_GRAIN("color.b += grain;")},
        {"", "if (MODE == 0) return;\ncolor.b = " HASH_OF("p") ";"},
        {"", "for (int i = 0; i < MODE; i++) { color.b += " HASH_OF("p") "; }"},
        {"", "color.b = 1.0" IF_GRAIN("+ " HASH_OF("p")) ";"},
        {"", IF_GRAIN("#include <grain>")},
        {"float hash(vec3 v) { return " HASH_OF("v") "; }\nfloat noise(vec3 v) { return hash(v * 2.0); }",
         IF_GRAIN("color.b = noise(p);")},
        {"#ifdef GRAIN\nfloat noise(vec3 v) {\nv += " HASH_OF("v") ";\n#else\nfloat noise(vec3 v) {\n#endif\n"
                                                                   "return v.x; }",
         "color.b = noise(p);"},
        {"vec3 seed;\nfloat noise() { return " HASH_OF("seed") "; }",
         "seed = p;" IF_GRAIN("color.b = noise();")},
        {"void copy(vec3 v, out vec3 w) { w = v; }",
         "vec3 q; copy(p, q);" IF_GRAIN("color.b = " HASH_OF("q") ";")},
        {"#ifdef GRAIN\n#define NOISE(v) " HASH_OF("v") "\n#else\n#define NOISE(v) 0.0\n#endif",
         "color.b += NOISE(p);"},
        {"#ifdef GRAIN\n#define FINISH color.b = " HASH_OF("p") ";\n#else\n#define FINISH\n#endif", "FINISH"},
        {"#define SHAPE abs" IF_GRAIN("#undef SHAPE\n#define SHAPE fract"), "color.rgb += SHAPE(p);"},
    };
    check_cases(STAGE_FRAGMENT, cases, COUNT_OF(cases), false);
}

static void test_preserves_positions_of_other_builds(void)
{
    static const struct shader_case cases[] = {
        {"", "gl_Position = vec4(a, 1.0);" IF_GRAIN("gl_Position.xyz += p;")},
        {"", "vec3 q = a;" IF_GRAIN("q += p;") "gl_Position = vec4(q, 1.0);"},
        {IF_GRAIN("invariant color;"), "gl_Position = vec4(a, 1.0);"},
        {IF_GRAIN("#pragma STDGL invariant(all)"), "gl_Position = vec4(a, 1.0);"},
    };
    check_cases(STAGE_VERTEX, cases, COUNT_OF(cases), false);
}

static void test_edits_values_that_no_build_hashes(void)
{
    static const struct shader_case cases[] = {
        {"", ""},
        {"", IF_GRAIN("color.rgb = mix(color.rgb, p, a.x);")},
        {"", IF_GRAIN("color.rgb += p * fract(a.x);")},
        {"", IF_GRAIN("#include <blend>")},
        {"", "color *= SCALE;"},
        {"struct Surface { vec3 tint, seed; };",
         "Surface s; s.tint = p; s.seed = a;" IF_GRAIN("color.rgb = s.tint * " HASH_OF("s.seed") ";")},
        {"vec3 dither(vec3 tint, vec3 seed) { return tint + " HASH_OF("seed") "; }",
         IF_GRAIN("color.rgb = dither(p, gl_FragCoord.xyz);")},
        {"", IF_GRAIN("for (int i = 0; i < 9; i++) if (i != 4) color.rgb += p * float(i);")},
        {"float hash(vec3 p) { return " HASH_OF("p") "; }",
         IF_GRAIN("color.rgb += hash(gl_FragCoord.xyz) * p;")},
    };
    check_cases(STAGE_FRAGMENT, cases, COUNT_OF(cases), true);
    static const struct shader_case vertex_case = {
        "", "gl_Position = vec4(gl_VertexID);" IF_GRAIN("gl_Position.y *= -1.0;")};
    check_cases(STAGE_VERTEX, &vertex_case, 1, true);
}

static bool removes_bound(const char *globals, const char *statements)
{
    const char *text = arena_printf(arena,
                                    "#version 330\nin vec3 a;\nout vec3 color;\n%s\nvoid main()\n{\n%s\n"
                                    "color = max(v, 0.0) * a;\n}\n",
                                    globals, statements);
    return strstr(make_patch(STAGE_FRAGMENT, text), "-color = max");
}

static void test_ignores_ranges_that_differ_between_builds(void)
{
    CHECK(removes_bound("", "vec3 v = clamp(a, 0.5, 1.5) * 3.0;" IF_GRAIN("discard;")));
    CHECK(!removes_bound("", "vec3 v = clamp(a, LOW, 1.5) * 3.0;"));
    CHECK(!removes_bound("", "vec3 v = sin(clamp(a, LOW, 1.5));"));
    CHECK(!removes_bound("", "vec3 v = normalize(clamp(a, LOW, 1.5));"));
    CHECK(!removes_bound("const float low = LOW * 2.0;", "vec3 v = clamp(a, low, 1.5) * 3.0;"));
    CHECK(!removes_bound("#define MINIMUM 0.5" IF_GRAIN("#undef MINIMUM\n#define MINIMUM -1.0"),
                         "vec3 v = clamp(a, MINIMUM, 1.5) * 3.0;"));
    CHECK(!removes_bound("#ifdef GRAIN\n#define BIAS(x) (x - 2.0)\n#else\n#define BIAS(x) x\n#endif",
                         "vec3 v = BIAS(clamp(a, 0.5, 1.5)) * 3.0;"));
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_preserves_values_hashed_in_other_builds);
    RUN_TEST(test_preserves_positions_of_other_builds);
    RUN_TEST(test_edits_values_that_no_build_hashes);
    RUN_TEST(test_ignores_ranges_that_differ_between_builds);
    arena_destroy(arena);
    return check_finish();
}
