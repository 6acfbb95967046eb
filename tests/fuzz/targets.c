#include "tests/fuzz/targets.h"

#include "driver/backend/host/host.h"
#include "driver/backend/translate/translate.h"
#include "driver/backend/vertex/vertex.h"
#include "driver/frontend/source/resolve.h"
#include "driver/frontend/spirv/spirv_input.h"
#include "driver/replay/webgl/capture.h"
#include "driver/replay/webgl/dialect.h"
#include "passes/program/facts/facts.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

const char *const fuzz_target_names[FUZZ_TARGET_COUNT] = {"source",   "spirv",  "facts",
                                                          "manifest", "values", "capture"};

struct fuzz_job {
    struct arena *arena;
    struct raw_file file;
    const char *manifest;
    bool accepted;
};

static void check_invariant(bool condition, const char *invariant)
{
    if (condition)
        return;
    fprintf(stderr, "invariant failed: %s\n", invariant);
    abort();
}

/* Resolves every #include "name" to the input itself. */
static bool include_self(void *data, const char *name, const char *, bool system, struct raw_file *found)
{
    *found = ((const struct fuzz_job *)data)->file;
    found->name = name;
    return !system;
}

static void parse_source(void *data)
{
    struct fuzz_job *job = data;
    struct sources sources = {.arena = job->arena};
    sources_add_file(&sources, &job->file);
    const struct source_file *file = &sources.files.items[0];
    token_array tokens = lex_text(job->arena, file->text, true);
    array_each (token, &tokens)
        check_invariant(token->start < token->end && token->end <= file->size,
                        "a token lies inside its file");
    static const char *const defines[] = {"FOG=1", "GL_ES"};
    struct preprocess_options options = {defines, COUNT_OF(defines), include_self, .include_data = job};
    struct lowered lowered = {.unit = preprocess_source(&sources, &options)};
    lowered.sources = sources;
    struct text resolved = {.arena = job->arena};
    resolve_source(&resolved, &lowered, &options, 0);
    check_invariant(strlen(text_get_string(&resolved)) == resolved.size, "resolved text has no zero byte");
    job->accepted = true;
}

static void parse_spirv(void *data)
{
    struct fuzz_job *job = data;
    struct lowered *lowered =
        spirv_lower(job->arena, &(struct lower_request){.file = job->file, .stage = STAGE_COUNT});
    check_invariant(lowered->status != LOWER_FAILED || lowered->sources.diagnostics.count > 0,
                    "a failure has a diagnostic");
    if (lowered->status != LOWER_OK)
        return;
    ir_module *module = ir_read(job->arena, lowered->words, lowered->word_count,
                                &(struct ir_read_options){.dialect = lowered->dialect});
    const char *error = ir_validate(module);
    check_invariant(!error, error);
    job->accepted = true;
}

static void parse_facts(void *data)
{
    struct fuzz_job *job = data;
    struct facts *facts = facts_create(job->arena, "seed");
    job->accepted = facts_add_file(facts, job->file.name, job->file.bytes, job->file.size);
    check_invariant(job->accepted == (facts->errors.count == 0),
                    "facts are rejected exactly when there are errors");
    for (int subject = 0; subject < FACT_SUBJECT_COUNT; subject++)
        for (unsigned components = 1; components <= 4; components++) {
            const struct fact *fact = facts_get_by_name(facts, STAGE_FRAGMENT, (enum fact_subject)subject,
                                                        "lights[1].color", components);
            check_invariant(!(fact->ranged_components & 1) || fact->low[0] <= fact->high[0],
                            "a range is not empty");
        }
}

static void release_json(void *json)
{
    json_decref(json);
}

static void parse_manifest(void *data)
{
    struct fuzz_job *job = data;
    struct host_evaluator *evaluator = host_load_manifest(job->arena, job->file.bytes, job->file.size);
    host_evaluate_text(job->arena, evaluator, "", 0);
    json_t *json = json_loadb(job->file.bytes, job->file.size, 0, nullptr);
    arena_defer(job->arena, release_json, json);
    vertex_read_layout(job->arena, json);
    job->accepted = true;
}

static void parse_values(void *data)
{
    struct fuzz_job *job = data;
    struct host_evaluator *evaluator = host_load_manifest(job->arena, job->manifest, strlen(job->manifest));
    struct host_evaluation result =
        host_evaluate_text(job->arena, evaluator, job->file.bytes, job->file.size);
    job->accepted = result.text;
    check_invariant(result.text || result.messages.count > 0, "a failure has a message");
}

/* Returns a capture whose gzip stream has `payload`, uncompressed. */
static struct text wrap_payload(struct arena *arena, struct raw_file payload)
{
    struct text file = {.arena = arena};
    z_stream stream = {.next_in = (Bytef *)payload.bytes, .avail_in = (uInt)payload.size};
    check_invariant(deflateInit2(&stream, Z_NO_COMPRESSION, Z_DEFLATED, 15 + 16, 1, Z_DEFAULT_STRATEGY) ==
                        Z_OK,
                    "zlib starts");
    stream.avail_out = (uInt)deflateBound(&stream, payload.size);
    const Bytef *compressed = stream.next_out = arena_alloc(arena, stream.avail_out, 1);
    check_invariant(deflate(&stream, Z_FINISH) == Z_STREAM_END, "the payload fits its bound");
    text_add(&file, CAPTURE_MAGIC);
    text_add_bytes(&file, (uint32_t[]){htole32(1), htole32((uint32_t)payload.size)}, 2 * sizeof(uint32_t));
    text_add_bytes(&file, compressed, stream.total_out);
    deflateEnd(&stream);
    return file;
}

static bool lacks_extension(const char *)
{
    return false;
}

/* The checksum rejects nearly every mutation of a file, so an input without the magic number is taken as the
 * payload. */
static void parse_capture(void *data)
{
    struct fuzz_job *job = data;
    struct text bytes = {.bytes = (char *)job->file.bytes, .size = job->file.size};
    if (bytes.size < strlen(CAPTURE_MAGIC) || memcmp(bytes.bytes, CAPTURE_MAGIC, strlen(CAPTURE_MAGIC)) != 0)
        bytes = wrap_payload(job->arena, job->file);
    struct capture_file file = capture_parse_file(job->arena, "input", bytes.bytes, bytes.size);
    const struct webgl_capture *capture = webgl_decode_capture(job->arena, "input", &file);
    array_each (program, &capture->programs) {
        struct webgl_dialect dialect = {job->arena, &program->extensions,
                                        .has_native_extension = lacks_extension};
        webgl_convert_sources(&dialect, (const char *[]){program->vertex, program->fragment});
    }
    job->accepted = true;
}

bool fuzz_run(enum fuzz_target target, const void *bytes, size_t size, const char *manifest)
{
    static void (*const parsers[FUZZ_TARGET_COUNT])(void *) = {parse_source,   parse_spirv,  parse_facts,
                                                               parse_manifest, parse_values, parse_capture};
    struct fuzz_job job = {arena_create(), {"input", bytes, size}, manifest, false};
    if (job.arena)
        arena_try(job.arena, parsers[target], &job);
    arena_destroy(job.arena);
    return job.accepted;
}
