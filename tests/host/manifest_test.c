/* Takes the path of a manifest of version 1, which every later release must still evaluate. */
#include "driver/backend/host/host.h"
#include "passes/support/text.h"
#include "tests/check.h"

static char manifest[4096];
static struct arena *arena;

static const char all_values[] =
    "lights[0].color 0 1\nlights[1].color 0 2\nlights[2].color 0 3\ngain 3\ncount -2\nother 1 2 3\n";
static const char all_derived[] = "hoisted_frag[0] 4 0 0 0\nhoisted_frag[1] 16 0 0 0\nhoisted_frag[2] 19 0 0 "
                                  "0\nhoisted_frag_int[0] -1 0 0 0\n";

struct manifest_run {
    const char *manifest, *values;
    struct host_evaluation result;
};

static void evaluate_manifest(void *data)
{
    struct manifest_run *run = data;
    struct host_evaluator *evaluator = host_load_manifest(arena, run->manifest, strlen(run->manifest));
    run->result = host_evaluate_text(arena, evaluator, run->values, strlen(run->values));
}

/* Returns the messages, followed by the output. */
static const char *evaluate_text(const char *text, const char *values)
{
    struct manifest_run run = {.manifest = text, .values = values};
    struct text all = {.arena = arena};
    const char *failure = arena_try(arena, evaluate_manifest, &run);
    text_add(&all, failure ? failure : "");
    array_each (message, &run.result.messages)
        text_printf(&all, "%u: %s: %s\n", message->line, message->is_error ? "error" : "warning",
                    message->text);
    text_add(&all, run.result.text ? run.result.text : "");
    return text_get_string(&all);
}

static const char *evaluate_edited(const char *old, const char *replacement)
{
    const char *at = strstr(manifest, old);
    CHECK_THAT(at, "the manifest has no %s", old);
    return at ? evaluate_text(arena_printf(arena, "%.*s%s%s", (int)(at - manifest), manifest, replacement,
                                           at + strlen(old)),
                              all_values)
              : "";
}

static void test_evaluates_version_1(void)
{
    CHECK_STRING(evaluate_text(manifest, all_values), all_derived);
    CHECK_STRING(evaluate_edited("\"attributes\"", "\"added later\": 1, \"attributes\""), all_derived);
    CHECK(host_file_is_generated(manifest, strlen(manifest)));
    CHECK(!host_file_is_generated("{\"version\": 1}", 14));
}

static void test_accepts_byte_order_marks_and_line_endings(void)
{
    const char *values = "\xef\xbb\xbf# caf\xe9\r\nlights[0].color\t0 1\r\n\r\n lights[1].color 0 2 # "
                         "two\rlights[2].color 0 3\ngain 3.\ncount -2";
    CHECK_STRING(evaluate_text(arena_printf(arena, "\xef\xbb\xbf%s", manifest), values), all_derived);
}

static void test_missing_values_warn(void)
{
    const char *text = evaluate_text(manifest, "lights[1].color 0 2\n");
    CHECK_CONTAINS(text, "warning: gain has no value, so it takes its initializer");
    CHECK_CONTAINS(text, "warning: lights[2].color has no value, so it takes zero");
    CHECK_CONTAINS(text, "hoisted_frag[1] 14 0 0 0\nhoisted_frag[2] 10 0 0 0\nhoisted_frag_int[0] 0 0 0 0\n");
}

static void test_invalid_values_are_errors(void)
{
    CHECK_STRING(evaluate_text(manifest, "gain 1\ngain 1,5\n"), "2: error: '1,5' is not a number\n");
    CHECK_STRING(evaluate_text(manifest, "lights[0].color 1\n"),
                 "1: error: lights[0].color takes 2 numbers, not 1\n");
    CHECK_CONTAINS(evaluate_text(manifest, "gain 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18"), "not 18");
    CHECK_CONTAINS(evaluate_text(manifest, "count 1.5"), "error: count takes integers");
    CHECK_CONTAINS(evaluate_text(manifest, "count 3e9"), "error: count takes integers");
    CHECK_CONTAINS(evaluate_text(manifest, "gain"), "error: 'gain' has no numbers");
}

static void test_invalid_manifests_name_the_cause(void)
{
    CHECK_CONTAINS(evaluate_edited("\"version\": 1", "\"version\": 2"), "has version 2");
    CHECK_CONTAINS(evaluate_edited("shaderhone", "other"), "not a shaderhone manifest");
    CHECK_CONTAINS(evaluate_edited("\"steps\"", "\"stops\""), "\"steps\" is missing");
    CHECK_CONTAINS(evaluate_edited("\"length\": 3", "\"length\": 3000000000"), "out of range");
    CHECK_CONTAINS(evaluate_edited("[3]", "[3, 3]"), "dimensions do not match");
    CHECK_CONTAINS(evaluate_edited("mul 3 10", "mul 3 11"), "item 11 of \"steps\"");
    CHECK_CONTAINS(evaluate_edited("mul 3 10", "mul 3 9"), "wrong type");
    CHECK_CONTAINS(evaluate_edited("mul 3 10", "mul 3 8"), "has no value");
    CHECK_CONTAINS(evaluate_edited("mul 3 10", "frob 3 10"), "unknown");
    CHECK_CONTAINS(evaluate_edited("input 0 1 9", "input 0 2 9"), "out of range");
    CHECK_CONTAINS(evaluate_edited("assign 7", "assign 9"), "not a variable");
    CHECK_CONTAINS(evaluate_edited("repeat 16", "copy 7"), "a loop has no end");
    CHECK_CONTAINS(evaluate_edited("\"repeat 16\"", "\"repeat 16\", \"neg 13\""), "finished loop");
    CHECK_CONTAINS(evaluate_edited("\"repeat 16\"", "\"repeat 16\", \"eq 0 0\", \"repeat 19\""),
                   "no loop to repeat");
}

static void test_infinite_loop_terminates(void)
{
    CHECK_CONTAINS(evaluate_edited("lt 15 2", "lt 0 1"), "hoisted_frag[2] 19");
}

static void test_truncated_and_corrupt_manifests(void)
{
    size_t size = strlen(manifest);
    for (size_t i = 0; i + 2 < size; i++) {
        CHECK_CONTAINS(evaluate_text(arena_copy(arena, manifest, i), all_values), "not valid JSON");
        char *changed = arena_copy(arena, manifest, size);
        changed[i] = "0459 -x"[hash_mix(i, 1) % 7];
        CHECK(*evaluate_text(changed, all_values));
    }
}

int main(int count, char **arguments)
{
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : nullptr;
    if (!file)
        return 2;
    manifest[fread(manifest, 1, sizeof(manifest) - 1, file)] = '\0';
    fclose(file);
    arena = arena_create();
    RUN_TEST(test_evaluates_version_1);
    RUN_TEST(test_accepts_byte_order_marks_and_line_endings);
    RUN_TEST(test_missing_values_warn);
    RUN_TEST(test_invalid_values_are_errors);
    RUN_TEST(test_invalid_manifests_name_the_cause);
    RUN_TEST(test_infinite_loop_terminates);
    RUN_TEST(test_truncated_and_corrupt_manifests);
    arena_destroy(arena);
    return check_finish();
}
