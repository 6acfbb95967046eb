/* Writes the manifest and the host code, and reads the manifests of other programs. */
#include "driver/library/job.h"

#include "driver/backend/host/host.h"
#include "driver/backend/host/manifest.h"
#include "driver/backend/vertex/vertex.h"
#include "driver/support/names.h"

void job_add_host_files(struct job *job, const struct job_group *group)
{
    const shaderhone_options *options = &job->request->options;
    const char *stem = options->host_name ? options->host_name : group->name;
    if (job->request->num_sources == 1)
        stem = arena_printf(job->arena, "%s.%s", stem, stage_suffixes[job->units->summary->stage]);
    bool original_may_run = false;
    group_each_unit (unit, group)
        original_may_run |= !unit->module || (unit->output && unit_may_run_original(job, unit));
    struct program empty = {.arena = job->arena, .options = group_make_options(job, group), .name = stem};
    bool is_javascript = options->host_language == SHADERHONE_HOST_JS;
    struct host_files files =
        host_write_files(group->program ? group->program : &empty, make_symbol_prefix(job->arena, stem),
                         is_javascript ? HOST_LANGUAGE_JAVASCRIPT : HOST_LANGUAGE_C, original_may_run);
    job_add_text_output(job, SHADERHONE_OUTPUT_MANIFEST, arena_printf(job->arena, "%s.json", stem),
                        files.manifest);
    const char *code_name = arena_printf(job->arena, "%s.%s", stem, is_javascript ? "js" : "h");
    job_add_text_output(job, SHADERHONE_OUTPUT_HOST_CODE, code_name, files.code);
    job->host_summary = files.summary;
}

struct packing_reader {
    struct arena *arena;
    const shaderhone_file *manifest;
    const struct vertex_layout *layout;
};

static void read_packing(void *data)
{
    struct packing_reader *reader = data;
    const json_t *manifest = parse_manifest(reader->arena, reader->manifest->data, reader->manifest->size);
    reader->layout = vertex_read_layout(reader->arena, manifest);
}

const struct vertex_layout *job_get_shared_layout(struct job *job)
{
    ARRAY(const struct vertex_layout *) layouts = {};
    each_of (manifest, &job->request->options, packings) {
        struct packing_reader reader = {.arena = job->arena, .manifest = manifest};
        const char *failure = arena_try(job->arena, read_packing, &reader);
        if (failure)
            job_log(job, SHADERHONE_ERROR, (struct source_location){.file = manifest->name}, "manifest", "%s",
                    failure);
        else if (reader.layout)
            array_push(job->arena, &layouts, reader.layout);
    }
    if (layouts.count < 2)
        return layouts.count ? layouts.items[0] : nullptr;
    return vertex_merge_layouts(job->arena, layouts.items, layouts.count);
}
