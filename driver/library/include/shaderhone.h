/* shaderhone: a source-to-source optimizer for GLSL, HLSL and SPIR-V.
 *
 * A zeroed or NULL options struct selects the safe defaults: the same interface, language and image.
 * Arguments are borrowed for the duration of the call. A result owns everything that it points to.
 * All functions are thread-safe, also on a shared context, unless noted. The library never prints, exits, or
 * opens a shader file. It reads and writes captures by their paths. */
#ifndef SHADERHONE_H
#define SHADERHONE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SHADERHONE_EXPORT __attribute__((visibility("default")))
#else
#define SHADERHONE_EXPORT
#endif

/* Returns "MAJOR.MINOR.PATCH". */
SHADERHONE_EXPORT const char *shaderhone_version(void);

/* ---- Context ---- */

/* A pool of worker processes, so that a crash or a hang in a compiler library fails only one call. It starts
 * one worker for each concurrent call, and reuses them for later calls. */
typedef struct shaderhone_context shaderhone_context;

typedef struct shaderhone_context_options {
    /* Use threads of this process instead: no limits apply, and a crash ends the application. */
    bool in_process;
    /* NULL: shaderhone-worker in the directory of the shared library. */
    const char *worker_path;
    /* CPU seconds for one call. 0: 4 per shader plus 10 per megabyte of source, times 4 for diff.
     * For verify, bench and capture: wall-clock seconds without progress. 0: 60, or 300 with a capture. */
    double time_limit;
    /* Bytes for one worker, except in verify, bench and capture. 0: 900 MB. */
    size_t memory_limit;
} shaderhone_context_options;

/* Returns NULL if out of memory. */
SHADERHONE_EXPORT shaderhone_context *shaderhone_context_create(const shaderhone_context_options *options);
/* No call may be running on `context`. Its results remain valid. */
SHADERHONE_EXPORT void shaderhone_context_destroy(shaderhone_context *context);

/* ---- Input ---- */

typedef enum shaderhone_stage {
    SHADERHONE_STAGE_AUTO,
    SHADERHONE_STAGE_VERTEX,
    SHADERHONE_STAGE_TESS_CONTROL,
    SHADERHONE_STAGE_TESS_EVALUATION,
    SHADERHONE_STAGE_GEOMETRY,
    SHADERHONE_STAGE_FRAGMENT,
    SHADERHONE_STAGE_COMPUTE
} shaderhone_stage;

typedef enum shaderhone_language {
    SHADERHONE_LANGUAGE_AUTO,
    SHADERHONE_GLSL,
    SHADERHONE_HLSL,
    SHADERHONE_SPIRV
} shaderhone_language;

typedef enum shaderhone_api {
    SHADERHONE_API_AUTO,
    SHADERHONE_API_GL,
    SHADERHONE_API_GLES,
    SHADERHONE_API_VULKAN
} shaderhone_api;

typedef enum shaderhone_host_language { SHADERHONE_HOST_C, SHADERHONE_HOST_JS } shaderhone_host_language;

/* The raw bytes of a file, and its name for messages. */
typedef struct shaderhone_file {
    const char *name;
    const char *data;
    size_t size;
} shaderhone_file;

typedef struct shaderhone_source {
    const char *name; /* for messages, for resolving includes, and for inferring AUTO fields */
    const char *data;
    size_t size;
    shaderhone_stage stage;
    shaderhone_language language;
    const char *entry; /* NULL: main. Sources with the same name and different entries give one output. */
} shaderhone_source;

/* Called on the calling thread for each candidate path of an #include: beside the including file, then in
 * each of `include_dirs`. Returns false if `path` does not exist. Otherwise fills `file`, whose memory must
 * remain valid until the next callback or the end of the call. `file->name` is preset to `path`. */
typedef bool (*shaderhone_include_callback)(void *user, const char *path, shaderhone_file *file);

/* String lists are terminated by NULL, and an empty list equals a NULL list. docs/command-line.md describes
 * each field under the name of its option. */
typedef struct shaderhone_options {
    shaderhone_include_callback include; /* NULL: every #include is an error */
    void *include_user;

    const char *target; /* NULL: generic */
    shaderhone_api api;
    const char *const *defines; /* "NAME" or "NAME=VALUE" */
    const char *const *include_dirs;

    bool exact;
    bool reorder_position;
    const char *const *only; /* names of rules or passes */
    const char *const *disable;
    const char *const *enable; /* advice that is off by default */

    bool link;
    const char *const *keep; /* varyings that the application captures */
    double vertex_ratio;     /* vertices per pixel; 0: that of a typical scene */

    bool host;
    shaderhone_host_language host_language;
    const char *host_binding; /* "SET:BINDING" of the new block; NULL: an unused one */
    const char *host_name;    /* stem of the host files; NULL: derived from the source names */
    bool pack_attributes;
    const shaderhone_file *packings; /* manifests of programs whose vertex layout this one shares */
    size_t num_packings;
    bool lookup_textures;

    const shaderhone_file *facts;
    size_t num_facts;
    bool strict_facts;
    double max_error; /* 0: 1/255 */
    bool explicit_fp16;

    shaderhone_language emit; /* AUTO: the source's language */
    const char *emit_version;
    bool always_emit;
    bool dump_ir;
    /* For a caller with several programs: a name in `keep` or a strict fact that matches nothing in this
     * program gives a note, with the rule "unmatched-keep" or "unmatched-fact", instead of an error. */
    bool allow_unmatched;
} shaderhone_options;

/* What the suffixes of a file name imply: "water.frag.hlsl" is an HLSL fragment shader with stem "water". */
typedef struct shaderhone_identity {
    shaderhone_stage stage;
    shaderhone_language language;
    size_t stem_size; /* length of the name without those suffixes, including directories */
} shaderhone_identity;

SHADERHONE_EXPORT shaderhone_identity shaderhone_identify(const char *name);

/* ---- Results ---- */

typedef enum shaderhone_status {
    SHADERHONE_OK,
    SHADERHONE_FAILED,     /* an input is invalid, or the worker crashed or exceeded a limit */
    SHADERHONE_BAD_OPTIONS /* an argument is invalid */
} shaderhone_status;

typedef enum shaderhone_command {
    SHADERHONE_OPTIMIZE,
    SHADERHONE_DIFF,
    SHADERHONE_CHECK,
    SHADERHONE_EVAL,
    SHADERHONE_VERIFY,
    SHADERHONE_BENCH,
    SHADERHONE_CAPTURE
} shaderhone_command;

typedef enum shaderhone_severity {
    SHADERHONE_ERROR,
    SHADERHONE_WARNING,
    SHADERHONE_NOTE
} shaderhone_severity;

typedef struct shaderhone_message {
    shaderhone_severity severity;
    const char *file; /* NULL: not about a file */
    unsigned line;    /* from 1; 0: the whole file */
    const char *text;
    const char *rule;
} shaderhone_message;

/* Replaces `size` bytes at `offset` in the raw file. Lines and columns count from 1, columns in characters;
 * the end is exclusive. */
typedef struct shaderhone_edit {
    const char *file;
    size_t offset, size;
    unsigned line, column, end_line, end_column;
    const char *replacement;
} shaderhone_edit;

typedef enum shaderhone_finding_kind {
    SHADERHONE_REWRITE,  /* applied by optimize, or suggested by diff */
    SHADERHONE_WITHHELD, /* a rewrite that needs the option or fact in `waits_for` */
    SHADERHONE_ADVICE    /* needs a change by the programmer */
} shaderhone_finding_kind;

/* Strings other than `rule`, `file` and `reason` may be NULL. */
typedef struct shaderhone_finding {
    shaderhone_finding_kind kind;
    const char *rule;
    size_t source; /* index of the source whose analysis found it */
    const char *file;
    unsigned line;
    const char *reason, *remedy;
    const char *before, *after;
    const char *waits_for;
    double saving; /* in the unit of the costs */
    const shaderhone_edit *edits;
    size_t num_edits;
} shaderhone_finding;

/* The summary for one source. Costs are estimates for one invocation, in multiply-adds. */
typedef struct shaderhone_shader {
    const char *name, *entry;
    shaderhone_stage stage;
    bool changed;
    double cost_before, cost_after;
} shaderhone_shader;

typedef enum shaderhone_output_kind {
    SHADERHONE_OUTPUT_SHADER,
    SHADERHONE_OUTPUT_MANIFEST,
    SHADERHONE_OUTPUT_HOST_CODE,
    SHADERHONE_OUTPUT_PATCH,  /* a unified diff of the file `name` */
    SHADERHONE_OUTPUT_EDITED, /* the file `name` with that patch applied */
    SHADERHONE_OUTPUT_VALUES,
    SHADERHONE_OUTPUT_IR
} shaderhone_output_kind;

typedef struct shaderhone_output {
    shaderhone_output_kind kind;
    const char *name; /* a shader has its source's name; a host file's name has no directory */
    const char *data; /* NUL-terminated, and aligned for SPIR-V */
    size_t size;
} shaderhone_output;

typedef struct shaderhone_place {
    const char *file;
    unsigned line;
} shaderhone_place;

typedef enum shaderhone_verdict {
    SHADERHONE_UNVERIFIED, /* nothing was compared */
    SHADERHONE_SAME,
    SHADERHONE_DIFFERENT,
    SHADERHONE_UNREPEATABLE, /* a frame changes even if its programs are replaced with themselves */
    SHADERHONE_UNDRAWABLE,   /* this machine's driver cannot draw the original program */
    SHADERHONE_INVISIBLE     /* the original program wrote nothing to compare */
} shaderhone_verdict;

/* A median and its 95% confidence interval. */
typedef struct shaderhone_estimate {
    double median, low, high;
} shaderhone_estimate;

/* GPU times in seconds. Without a second version, `after` and `speedup` are zero. */
typedef struct shaderhone_timing {
    shaderhone_estimate before, after, speedup;
    bool within_noise; /* the measurements show no difference between the versions */
    size_t num_rounds; /* 0: not timed. Below 6, an interval is only the range of the measurements. */
} shaderhone_timing;

/* One frame of a capture. A PSNR is in decibels; it is infinite for equal colors, and NaN if unknown. */
typedef struct shaderhone_frame {
    shaderhone_verdict verdict;
    double psnr;
    double tile_psnr; /* of the worst tile of 32 by 32 pixels, which starts at `tile_x` and `tile_y` */
    unsigned tile_x, tile_y;
    double differing_share; /* of the pixels that differ by more than the allowed error */
    double max_error;       /* the largest difference in any channel, from 0 to 1 */
    double replay_psnr;     /* of the replay, against the image that the application showed */
    shaderhone_timing time;
} shaderhone_frame;

/* A program of a capture, or one that was drawn on generated inputs. */
typedef struct shaderhone_program {
    const char *name;
    shaderhone_stage stage; /* AUTO, except that bench on generated inputs has an element for each stage */
    const char *label;      /* in a capture: a name from its source, or its first samplers or uniforms */
    const char *detail;     /* NULL, or the reason for the verdict; in a capture, the files that replace it */
    const char *inputs;     /* NULL, or the uniforms that showed a difference, as lines of NAME V1 V2 ... */
    bool changed;           /* the second version has another source */
    /* In a capture: DIFFERENT if the program is responsible for a difference, and otherwise UNVERIFIED. */
    shaderhone_verdict verdict;
    shaderhone_timing time;
    /* In a capture: its share of the time of all draws, and its draws and pixels in a mean frame. `pixels` is
     * NaN if unknown. */
    double share, draws, pixels;
} shaderhone_program;

typedef enum shaderhone_image_kind {
    SHADERHONE_IMAGE_BEFORE,
    SHADERHONE_IMAGE_AFTER,
    SHADERHONE_IMAGE_DIFFERENCE /* multiplied by 16 */
} shaderhone_image_kind;

typedef struct shaderhone_image {
    shaderhone_image_kind kind;
    size_t frame; /* an index into `frames`, or 0 */
    unsigned width, height;
    const unsigned char *pixels; /* RGBA, from the top row down, without padding */
    size_t size;
} shaderhone_image;

typedef struct shaderhone_result {
    shaderhone_status status; /* unless OK, there are no outputs, and a message gives the reason */
    shaderhone_command command;
    const char *target;
    const shaderhone_output *outputs; /* shaders first, in the order of their sources */
    size_t num_outputs;
    const shaderhone_message *messages;
    size_t num_messages;
    const shaderhone_finding *findings;
    size_t num_findings;
    const shaderhone_shader *shaders; /* one for each source */
    size_t num_shaders;
    const char *host_summary; /* NULL, or lines that list the inputs of each derived uniform */
    /* The lines of `facts` that matched something in this program. Any other line has a message with the rule
     * "unmatched-fact", which a caller with several programs can drop if one of them matches the line. */
    const shaderhone_place *matched_facts;
    size_t num_matched_facts;

    /* The fields below are read and set only for verify, bench and capture. */
    const char *capture;        /* its path, or NULL for shaders */
    size_t capture_size;        /* in bytes */
    const char *api, *renderer; /* NULL if nothing was drawn */
    bool software;              /* the renderer runs on the CPU */
    bool has_after;             /* a second version was given */
    shaderhone_verdict verdict;
    shaderhone_timing time; /* of the mean frame */
    const shaderhone_frame *frames;
    size_t num_frames;
    const shaderhone_program *programs; /* after bench, by descending share */
    size_t num_programs;
    const shaderhone_image *images;
    size_t num_images;
} shaderhone_result;

SHADERHONE_EXPORT void shaderhone_result_free(shaderhone_result *result);

/* ---- Commands ----
 * The sources of one call are the stages of one program. A NULL `context` starts a temporary worker.
 * The result is NULL only if out of memory. */

/* Rewrites the sources. With `host`, the outputs also include a manifest and host code. */
SHADERHONE_EXPORT shaderhone_result *shaderhone_optimize(shaderhone_context *context,
                                                         const shaderhone_source *sources, size_t num_sources,
                                                         const shaderhone_options *options);
/* Suggests edits to the source text. The sources may belong to several programs, grouped by stem; an edit to
 * a shared include is valid for all of them. */
SHADERHONE_EXPORT shaderhone_result *shaderhone_diff(shaderhone_context *context,
                                                     const shaderhone_source *sources, size_t num_sources,
                                                     const shaderhone_options *options);
/* Reports performance problems that no rewrite can fix. */
SHADERHONE_EXPORT shaderhone_result *shaderhone_check(shaderhone_context *context,
                                                      const shaderhone_source *sources, size_t num_sources,
                                                      const shaderhone_options *options);

/* Returns whether `data` is a manifest or host code that any release of shaderhone generated. */
SHADERHONE_EXPORT bool shaderhone_is_host_file(const char *data, size_t size);

/* Returns NULL if `options` are valid, or else an error message. Release it with shaderhone_free. */
SHADERHONE_EXPORT char *shaderhone_validate_options(const shaderhone_options *options);
SHADERHONE_EXPORT void shaderhone_free(void *memory);

/* ---- Measuring ----
 * These functions load a graphics driver in a worker; docs/measuring.md describes them. A difference is not a
 * failure: the status is OK, and `verdict` is DIFFERENT. */

/* Called on the calling thread a few times a second, with text such as "timing frame 2 of 4". Returning false
 * cancels the call, which then fails. */
typedef bool (*shaderhone_progress_callback)(void *user, const char *activity);

typedef struct shaderhone_measure_options {
    shaderhone_progress_callback progress; /* may be NULL */
    void *progress_user;
    double duration; /* bench: seconds to spend on timing; 0: 10 for a capture, 2 for each shader */
    /* verify: the limits that must hold. If both are 0, `max_error` is 1/255, or for a capture without
     * replacements `min_psnr` is 40. `min_psnr` applies only to captures. */
    double max_error, min_psnr;
    bool images;  /* verify: the result includes the images */
    bool shaders; /* the outputs are the stages of the captured programs, named as replacements must be */
    shaderhone_file uniforms; /* for shaders: lines of NAME V1 V2 ... for the first and the timed scene */
} shaderhone_measure_options;

/* One version of a program. */
typedef struct shaderhone_variant {
    const shaderhone_source *sources; /* its stages, in one language */
    size_t num_sources;
    const shaderhone_file *manifests; /* those that `host` gave with these sources */
    size_t num_manifests;
} shaderhone_variant;

/* These draw shaders on generated inputs. Pass the `options` that optimized them: the includes, `defines`,
 * `api`, `facts`, `link`, `keep`, `exact`, `reorder_position` and `max_error` apply. For bench, `after` may
 * be NULL.
 */
SHADERHONE_EXPORT shaderhone_result *shaderhone_verify(shaderhone_context *context,
                                                       const shaderhone_variant *before,
                                                       const shaderhone_variant *after,
                                                       const shaderhone_options *options,
                                                       const shaderhone_measure_options *measure);
SHADERHONE_EXPORT shaderhone_result *shaderhone_bench(shaderhone_context *context,
                                                      const shaderhone_variant *before,
                                                      const shaderhone_variant *after,
                                                      const shaderhone_options *options,
                                                      const shaderhone_measure_options *measure);

/* Set either `url` or `command`. */
typedef struct shaderhone_capture_options {
    const char *url;            /* of a WebGL page, or the path of an HTML file */
    const char *const *command; /* a program and its arguments, terminated by NULL */
    unsigned frames;            /* 0: 4 */
    double duration;            /* seconds over which the frames are spread; 0: 10 */
    double delay;               /* seconds from the first frame to the start of `duration` */
    double timeout;             /* seconds to wait for the first frame; 0: 60 */
    /* Only with `url`: */
    const char *browser;    /* NULL: $CHROMIUM, or a Chromium or Chrome on PATH */
    unsigned width, height; /* 0: 1280 by 720 */
    bool headless;
} shaderhone_capture_options;

/* Records frames of an application, and replaces the file `path` on success. Of `measure`, only `progress`
 * and `shaders` apply. */
SHADERHONE_EXPORT shaderhone_result *shaderhone_capture(shaderhone_context *context, const char *path,
                                                        const shaderhone_capture_options *options,
                                                        const shaderhone_measure_options *measure);
/* Returns whether the file `path` starts like a capture of shaderhone or of RenderDoc. */
SHADERHONE_EXPORT bool shaderhone_is_capture(const char *path);

/* These replay the capture at `path`. The name of a replacement ends in PROGRAM.STAGE, or in
 * PROGRAM.STAGE.spv. If `replacements` is NULL, verify compares the replay with the images that the
 * application showed. */
SHADERHONE_EXPORT shaderhone_result *shaderhone_verify_capture(shaderhone_context *context, const char *path,
                                                               const shaderhone_file *replacements,
                                                               size_t num_replacements,
                                                               const shaderhone_measure_options *measure);
SHADERHONE_EXPORT shaderhone_result *shaderhone_bench_capture(shaderhone_context *context, const char *path,
                                                              const shaderhone_file *replacements,
                                                              size_t num_replacements,
                                                              const shaderhone_measure_options *measure);

/* Returns whether the command line would exit with 0 for `results`: none failed, verify found no difference
 * and compared something, and bench timed something. */
SHADERHONE_EXPORT bool shaderhone_has_succeeded(const shaderhone_result *const *results, size_t num_results);
/* Returns the RGB channels of `image` as a PNG file of `*size` bytes, or NULL if out of memory. Release it
 * with shaderhone_free. */
SHADERHONE_EXPORT char *shaderhone_encode_png(const shaderhone_image *image, size_t *size);

/* ---- Manifests ----
 * For engines that load shaders as data. These functions need no context. */

/* Implements `shaderhone eval`: the result's only output contains the derived uniforms, as text. */
SHADERHONE_EXPORT shaderhone_result *shaderhone_eval(const shaderhone_file *manifest,
                                                     const shaderhone_file *values);

/* A parsed manifest with the current values of its inputs. Only one thread at a time may use it. */
typedef struct shaderhone_manifest shaderhone_manifest;

/* Returns NULL if out of memory. For invalid `data`, the manifest has an error and every call on it fails. */
SHADERHONE_EXPORT shaderhone_manifest *shaderhone_manifest_open(const char *data, size_t size);
SHADERHONE_EXPORT void shaderhone_manifest_close(shaderhone_manifest *manifest);
/* Returns the error of the last open, set or repack, or NULL if it succeeded. */
SHADERHONE_EXPORT const char *shaderhone_manifest_error(const shaderhone_manifest *manifest);

typedef enum shaderhone_scalar {
    SHADERHONE_FLOAT,
    SHADERHONE_INT,
    SHADERHONE_UINT,
    SHADERHONE_BOOL
} shaderhone_scalar;

/* A scalar, vector or matrix, named as GL reports it. An array has one for each element. */
typedef struct shaderhone_uniform {
    const char *name;
    shaderhone_scalar type;
    unsigned count;
    /* For a derived uniform: `count` 32-bit values. The next uniform's values follow without padding. */
    const void *data;
} shaderhone_uniform;

/* Fills `input` with the input uniform at `index`, or returns false past the end. An input's initial value is
 * its initializer, or zero. */
SHADERHONE_EXPORT bool shaderhone_manifest_input_at(const shaderhone_manifest *manifest, size_t index,
                                                    shaderhone_uniform *input);
/* Sets the input `name` to `count` numbers; matrices are column-major. A name that is not an input is
 * ignored, so an engine can pass every uniform. */
SHADERHONE_EXPORT bool shaderhone_manifest_set(shaderhone_manifest *manifest, const char *name,
                                               const double *numbers, size_t count);
/* Computes the derived uniforms without allocating, and returns their count. `manifest` owns `*derived`. */
SHADERHONE_EXPORT size_t shaderhone_manifest_evaluate(shaderhone_manifest *manifest,
                                                      const shaderhone_uniform **derived);

typedef enum shaderhone_vertex_format {
    SHADERHONE_FLOAT32,
    SHADERHONE_FLOAT16,
    SHADERHONE_UNORM8,
    SHADERHONE_SNORM8,
    SHADERHONE_UNORM16,
    SHADERHONE_SNORM16,
    SHADERHONE_UINT8,
    SHADERHONE_SINT8,
    SHADERHONE_UINT16,
    SHADERHONE_SINT16,
    SHADERHONE_UINT32,
    SHADERHONE_SINT32,
    SHADERHONE_UNORM10, /* 10-10-10-2 in one word, x in the lowest bits */
    SHADERHONE_SNORM10
} shaderhone_vertex_format;

/* One original vertex attribute, in the application's buffer. */
typedef struct shaderhone_stream {
    const char *name;
    const void *data; /* the first element, at any alignment */
    size_t size;      /* bytes from `data` to the end of its buffer */
    size_t stride;    /* 0: tightly packed */
    shaderhone_vertex_format format;
    unsigned components;
    unsigned divisor; /* 0: one element per vertex; otherwise one per this many instances */
} shaderhone_stream;

/* Returns the stride of the packed per-vertex or per-instance buffer, or 0 if there is no such buffer. */
SHADERHONE_EXPORT size_t shaderhone_manifest_stride(const shaderhone_manifest *manifest, bool per_instance);
/* Writes `count` packed elements to `out`. Returns false, having written nothing, if a stream that the layout
 * needs is missing, too short, or of another type or step rate. */
SHADERHONE_EXPORT bool shaderhone_manifest_repack(shaderhone_manifest *manifest, bool per_instance,
                                                  const shaderhone_stream *streams, size_t num_streams,
                                                  size_t count, void *out);

/* ---- Reports ---- */

typedef enum shaderhone_format {
    SHADERHONE_FORMAT_TEXT, /* the summary, suggestions or advice, without messages and patches */
    SHADERHONE_FORMAT_JSON,
    SHADERHONE_FORMAT_SARIF,
    SHADERHONE_FORMAT_HTML,
    SHADERHONE_FORMAT_MESSAGES, /* FILE:LINE: severity: text [rule] */
    SHADERHONE_FORMAT_PATCH
} shaderhone_format;

typedef struct shaderhone_report_options {
    shaderhone_format format;
    bool color;   /* use ANSI escape codes */
    bool verbose; /* list every finding in a summary */
} shaderhone_report_options;

/* Returns one report on all `results`, or NULL if out of memory. Release it with shaderhone_free. `size`,
 * which may be NULL, receives its length, since a patch may contain NUL bytes. */
SHADERHONE_EXPORT char *shaderhone_report(const shaderhone_result *const *results, size_t num_results,
                                          const shaderhone_report_options *options, size_t *size);

/* ---- Tables ----
 * Each function fills in the row at `index`, or returns false past the end. The strings are static. */

typedef struct shaderhone_target {
    const char *name, *description;
} shaderhone_target;

SHADERHONE_EXPORT bool shaderhone_target_at(size_t index, shaderhone_target *target);

typedef struct shaderhone_rule {
    const char *name, *pass;
    const char *summary;
    const char *remedy; /* may be NULL */
    bool advice, exact, off_by_default;
} shaderhone_rule;

SHADERHONE_EXPORT bool shaderhone_rule_at(size_t index, shaderhone_rule *rule);

typedef enum shaderhone_option_type {
    SHADERHONE_OPTION_FLAG,    /* bool */
    SHADERHONE_OPTION_NUMBER,  /* double, above zero */
    SHADERHONE_OPTION_CHOICE,  /* an enum: the index of a word in `choices` */
    SHADERHONE_OPTION_STRING,  /* const char * */
    SHADERHONE_OPTION_STRINGS, /* const char *const * */
    SHADERHONE_OPTION_NAMES,   /* the same; a command line may separate the items with commas */
    SHADERHONE_OPTION_FILES    /* const shaderhone_file *, then its size_t count */
} shaderhone_option_type;

/* Describes a field of shaderhone_options after include_user, for command lines and language bindings. */
typedef struct shaderhone_option {
    const char *field; /* its name in the struct */
    size_t offset;
    shaderhone_option_type type;
    const char *name;     /* the long option, without dashes */
    char letter;          /* the short option, or 0 */
    const char *argument; /* the value's placeholder in the help */
    const char *help;
    const char *const *choices;
} shaderhone_option;

SHADERHONE_EXPORT bool shaderhone_option_at(size_t index, shaderhone_option *option);

/* The main function of shaderhone-worker; returns its exit status. Applications do not call it. */
SHADERHONE_EXPORT int shaderhone_worker_main(void);

#ifdef __cplusplus
}
#endif

#endif
