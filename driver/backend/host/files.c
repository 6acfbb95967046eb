#include "driver/backend/host/code.h"
#include "driver/backend/host/manifest.h"

#include <string.h>

/* The uniform addresses that a stage reads, without their constant indices, as in the names of inputs. */
struct uniform_reads {
    struct map names, prefixes;
};

static bool is_boundary(char c)
{
    return c == '\0' || c == '.' || c == '[';
}

static void add_read(struct uniform_reads *reads, const char *address)
{
    struct text name = {.arena = reads->names.arena};
    for (;; address++) {
        if (is_boundary(*address))
            *map_get_slot(&reads->prefixes, text_get_string(&name), name.size) = reads;
        if (!*address)
            break;
        text_add_bytes(&name, address, 1);
        if (*address == '[')
            address += strspn(address + 1, "0123456789");
    }
    *map_get_slot(&reads->names, text_get_string(&name), name.size) = reads;
}

static bool is_read(const struct uniform_reads *reads, const char *name)
{
    for (size_t size = 0; name[size]; size++)
        if ((!size || is_boundary(name[size])) && map_get(&reads->names, name, size))
            return true;
    return map_get(&reads->prefixes, name, strlen(name));
}

/* Later passes move and drop reads, and a stage may be rolled back, so this examines the final modules. */
static void find_gpu_reads(struct program *program, struct host_plan *plan, bool original_may_run)
{
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        const struct program_stage *result = &program->stages[stage];
        ir_module *module = result->rewritten || !result->original ? result->module : result->original;
        struct uniform_reads reads = {.names.arena = program->arena, .prefixes.arena = program->arena};
        if (!module || !plan->outputs.count)
            continue;
        ir_each (value, module) {
            SpvStorageClass storage =
                value->op == IR_ADDRESS ? value->variable->storage : SpvStorageClassFunction;
            if (storage == SpvStorageClassUniform || storage == SpvStorageClassUniformConstant ||
                storage == SpvStorageClassPushConstant)
                add_read(&reads, ir_get_address_name(module, value));
        }
        array_each (input, &plan->inputs)
            input->read_by_gpu |= original_may_run || is_read(&reads, input->name);
        array_each (output, &plan->outputs)
            output->stages |= (unsigned)is_read(&reads, output->name) << stage;
    }
}

struct host_files host_write_files(struct program *program, const char *name, enum host_language language,
                                   bool original_may_run)
{
    struct arena *arena = program->arena;
    struct host_plan *plan = program->host ? program->host : arena_new(arena, struct host_plan, 1);
    struct text summary = {.arena = arena};
    find_gpu_reads(program, plan, original_may_run);
    host_print_summary(&summary, plan, "");
    struct host_files files = {.summary = text_get_string(&summary)};
    files.code = language == HOST_LANGUAGE_C ? host_print_c_header(arena, plan, program->attributes, name)
                                             : host_print_javascript(arena, plan, program->attributes);
    files.manifest = write_manifest(arena, plan, program->attributes);
    return files;
}

bool host_file_is_generated(const char *text, size_t size)
{
    static const char *const marks[] = {GENERATED_MARK, "\"generator\": \"" MANIFEST_GENERATOR "\""};
    /* Leaves room for a byte-order mark and other line endings, but not for a quotation further down. */
    enum { MAX_HEAD_SIZE = 48 };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (memmem(text, MIN(size, MAX_HEAD_SIZE), marks[i], strlen(marks[i])))
            return true;
    return false;
}
