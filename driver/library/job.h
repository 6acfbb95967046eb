/* The execution of one request in a worker. */
#ifndef SHADERHONE_JOB_H
#define SHADERHONE_JOB_H

#include "driver/frontend/source/lowered.h"
#include "driver/library/wire.h"
#include "driver/render/image.h"
#include "driver/render/timing.h"
#include "driver/support/collections.h"
#include "passes/program/program.h"
#include "passes/support/text.h"

/* The state of one source. */
struct job_unit {
    const shaderhone_source *source;
    shaderhone_shader *summary;
    shaderhone_language language;
    shaderhone_api api;
    struct lowered *lowered;
    const struct job_group *group;
    ir_module *module; /* from the latest group_read_modules, or null */

    const char *skip_reason; /* why it must be passed through, or null */
    struct source_location skip_location;
    const char *output; /* null if not regenerated */
    size_t output_size;
};

/* The units that the passes optimize together, as one program. */
struct job_group {
    struct job_unit *units[STAGE_COUNT];
    const char *name;
    struct facts *facts;
    bool *has_kept_output;   /* for each name in the option `keep` */
    struct program *program; /* null if the passes failed */
};

struct job {
    struct arena *arena;
    const struct wire_request *request;
    int channel;
    bool has_own_process;
    size_t include_bytes;

    struct job_unit *units; /* one for each source */
    ARRAY(struct job_group) groups;
    struct map includes;

    bool failed;
    ARRAY(shaderhone_output) outputs;
    ARRAY(shaderhone_message) messages;
    ARRAY(shaderhone_finding) findings;
    ARRAY(shaderhone_place) matched_facts;
    shaderhone_shader *shaders;
    const char *host_summary;
    struct map reported; /* the set of messages and advice so far, since inlining duplicates them */
    struct map ignored;  /* the set of FILE:LINE:RULE keys from ignore comments */
    shaderhone_message crash_message;

    shaderhone_result measurement; /* the fields for verify, bench and capture, except `images` */
    ARRAY(shaderhone_image) images;
};

#define job_each_unit(item, job) \
    for (struct job_unit *item = (job)->units; item < (job)->units + (job)->request->num_sources; item++)
#define group_each_unit(item, group) \
    for (struct job_unit *item = group_find_unit(group, 0); item; \
         item = group_find_unit(group, item->lowered->stage + 1))

/* Returns the first unit of `group` at or after `stage`, or null. */
static inline struct job_unit *group_find_unit(const struct job_group *group, unsigned stage)
{
    for (; stage < STAGE_COUNT; stage++)
        if (group->units[stage])
            return group->units[stage];
    return nullptr;
}

/* job.c: the result points into the job and its arena. */
shaderhone_result job_run(struct job *job);
/* worker.c: the file lives as long as the arena; its `data` is null if it does not exist. */
const shaderhone_file *job_fetch_include(struct job *job, const char *path);
void job_send_progress(struct job *job, struct wire_progress progress);
/* `data` is the job. Fails its arena if the caller has canceled. */
void job_send_activity(void *data, const char *activity);

/* messages.c */
/* Adds a message; an error also fails the job. */
[[gnu::format(printf, 5, 6)]]
void job_log(struct job *job, shaderhone_severity severity, struct source_location location, const char *rule,
             const char *format, ...);
/* Adds `finding` with its kind, source and location set. Errors, warnings and notes become messages. */
void job_add_finding(struct job *job, const struct job_unit *unit, enum finding_kind kind,
                     struct source_location location, shaderhone_finding finding);
/* These add one finding, or all findings, of the group's program. */
void job_collect_finding(struct job *job, const struct job_group *group, const struct finding *finding);
void job_collect_findings(struct job *job, const struct job_group *group);
/* Reports the facts and the `keep` names that matched nothing. */
void job_report_unmatched(struct job *job);

/* lower.c */
typedef struct lowered *front_end(struct arena *arena, const struct lower_request *request);
front_end *unit_get_front_end(const struct job_unit *unit);
struct lower_request unit_make_request(struct job *job, const struct job_unit *unit);
/* Initializes `summary` too. */
struct job_unit unit_create(const struct job *job, const shaderhone_source *source,
                            shaderhone_shader *summary);
/* Infers the stage from the entry point if necessary. Returns false after logging an error. */
bool unit_validate(struct job *job, struct job_unit *unit);
void unit_lower(struct job *job, struct job_unit *unit);
/* Lowers a stage that is valid for both GL and Vulkan again if another stage of `group` needs Vulkan. */
void group_resolve_api(struct job *job, const struct job_group *group);
/* Returns whether the output keeps the original code for drivers whose macros select it. */
bool unit_may_run_original(const struct job *job, const struct job_unit *unit);

/* output.c */
/* Sets the output of each rewritten unit. Returns false if one got a `skip_reason` instead. */
bool job_write_outputs(struct job *job);

/* group.c */
/* Reads the modules and the facts of `group`. Returns false if the facts have errors. */
bool group_read_modules(struct job *job, struct job_group *group);
struct pass_options *group_make_options(struct job *job, const struct job_group *group);
bool group_run_passes(struct job *job, struct job_group *group);

/* diff_job.c */
void job_run_diff(struct job *job);

/* capture_job.c */
void job_run_capture(struct job *job);
void job_run_replay(struct job *job);

/* draw_job.c */
void job_run_drawing(struct job *job);

/* measurement.c */
/* `after` is null without a second version. */
shaderhone_timing convert_timing(struct timing_estimate before, const struct timing_variant *after,
                                 size_t round_count);
/* Adds both images, which must outlive the job, and their difference. */
void job_add_images(struct job *job, size_t frame, const struct render_image *before,
                    const struct render_image *after);

/* host_files.c */
void job_add_host_files(struct job *job, const struct job_group *group);
/* Returns the union of the vertex layouts in the option `packings`, or null if there are none. */
const struct vertex_layout *job_get_shared_layout(struct job *job);

/* validate.c: parses "SET:BINDING". */
bool parse_host_binding(const char *text, unsigned *set, unsigned *binding);

static inline struct name_list make_name_list(const char *const *names)
{
    struct name_list list = {names, 0};
    while (names && names[list.count])
        list.count++;
    return list;
}

static inline void job_add_text_output(struct job *job, shaderhone_output_kind kind, const char *name,
                                       const char *text)
{
    array_push(job->arena, &job->outputs, (shaderhone_output){kind, name, text, strlen(text)});
}

static inline struct source_location get_unit_location(const struct job_unit *unit)
{
    return (struct source_location){.file = unit->source->name};
}

static inline bool unit_is_translated(const struct job *job, const struct job_unit *unit)
{
    const shaderhone_options *options = &job->request->options;
    return options->emit_version || (options->emit && options->emit != unit->language);
}

/* Returns whether passing `unit` through is an error. */
static inline bool unit_must_be_written(const struct job *job, const struct job_unit *unit)
{
    return job->request->command == SHADERHONE_OPTIMIZE &&
           (job->request->options.always_emit || unit_is_translated(job, unit));
}

#endif
