/* The option table. The command line, its help, the man page, the Python binding and the worker protocol all
 * read it, so a new option is one field in shaderhone.h and one row here. */
#include "driver/library/include/shaderhone.h"
#include "driver/support/names.h"
#include "passes/support/arena.h"

#define ROW(member, kind) \
    .field = #member, .offset = offsetof(shaderhone_options, member), .type = SHADERHONE_OPTION_##kind

static const char *const api_names[] = {"auto", "gl", "gles", "vulkan", nullptr};
static const char *const host_language_names[] = {"c", "js", nullptr};

// clang-format off
static const shaderhone_option options[] = {
    {ROW(defines, STRINGS), "define", 'D', "NAME[=VALUE]", "define a macro"},
    {ROW(include_dirs, STRINGS), "include-dir", 'I', "DIRECTORY", "search here for #include files"},
    {ROW(api, CHOICE), "api", .choices = api_names, .help = "the API of GLSL input, if the text is ambiguous"},
    {ROW(target, STRING), "target", 0, "NAME", "GPU family to tune for; the default suits them all"},
    {ROW(exact, FLAG), "exact", .help = "use only bit-exact rewrites"},
    {ROW(reorder_position, FLAG), "reorder-position", .help = "allow reassociating the arithmetic of the position"},
    {ROW(only, NAMES), "only", 0, "LIST", "use only these rules or passes"},
    {ROW(disable, NAMES), "disable", 0, "LIST", "do not use these rules or passes"},
    {ROW(enable, NAMES), "enable", 0, "LIST", "also give this advice, which is off by default"},
    {ROW(link, FLAG), "link", .help = "files with one stem are one program, used only with each other"},
    {ROW(keep, NAMES), "keep", 0, "LIST", "with --link: varyings that the application captures"},
    {ROW(vertex_ratio, NUMBER), "vertex-ratio", 0, "R", "with --link: vertices shaded for each pixel, such as 1/8"},
    {ROW(host, FLAG), "host", .help = "compute uniform-only math on the CPU; writes a manifest and host code"},
    {ROW(host_language, CHOICE), "host-language", .choices = host_language_names, .help = "with --host: a C header or an ES module"},
    {ROW(host_binding, STRING), "host-binding", 0, "SET:BINDING", "with --host: the new block's binding in Vulkan or HLSL"},
    {ROW(host_name, STRING), "host-name", 0, "STEM", "with --host: the stem of the host files and their symbols"},
    {ROW(pack_attributes, FLAG), "pack-attributes", .help = "with --host: the vertex layout may change"},
    {ROW(packings, FILES), "packing", 0, "MANIFEST", "with --pack-attributes: use another program's vertex layout"},
    {ROW(lookup_textures, FLAG), "lookup-textures", .help = "with --host: costly functions may become generated textures"},
    {ROW(facts, FILES), "facts", 0, "FILE", "known uniform values, ranges and sampler state"},
    {ROW(strict_facts, FLAG), "strict-facts", .help = "a fact that matches nothing is an error"},
    {ROW(max_error, NUMBER), "max-error", 0, "E", "error allowed at the outputs; by default 1/255"},
    {ROW(explicit_fp16, FLAG), "explicit-fp16", .help = "16-bit types may appear; they need a device feature"},
    {ROW(emit, CHOICE), "emit", .choices = language_names, .help = "write another language"},
    {ROW(emit_version, STRING), "emit-version", 0, "VERSION", "with --emit: such as 300es, 450, vulkan or 5.0"},
    {ROW(always_emit, FLAG), "always-emit", .help = "regenerate even with no gain; a failure is an error"},
    {ROW(dump_ir, FLAG), "dump-ir", .help = "print the IR, for debugging"},
    {ROW(allow_unmatched, FLAG), "allow-unmatched", .help = "a --keep name or a strict fact that matches nothing is only a note"},
};
// clang-format on

bool shaderhone_option_at(size_t index, shaderhone_option *option)
{
    if (index >= COUNT_OF(options))
        return false;
    *option = options[index];
    return true;
}

const char *shaderhone_version(void)
{
    return SHADERHONE_VERSION;
}
