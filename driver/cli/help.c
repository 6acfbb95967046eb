#include "driver/cli/help.h"

struct help_row {
    const char *term, *description;
};

static const char purpose[] = "make GLSL, HLSL and SPIR-V shaders faster without changing the image";

static const struct help_row commands[] = {
    {"optimize [OPTIONS] -o OUT INPUT...", "rewrite shaders, as a build step"},
    {"diff [OPTIONS] INPUT...", "suggest changes, as a patch to the source"},
    {"check [OPTIONS] INPUT...", "advise on what no rewrite can fix"},
    {"verify [OPTIONS] BEFORE AFTER", "draw two shaders or directories on generated inputs, and compare"},
    {"bench [OPTIONS] BEFORE [AFTER]", "time shaders on this machine's GPU"},
    {"capture [OPTIONS] -o FILE URL", "record frames of a WebGL page, in Chromium"},
    {"capture [OPTIONS] -o FILE -- PROGRAM...", "record frames of a native program, with RenderDoc"},
    {"verify [OPTIONS] CAPTURE [DIRECTORY]",
     "replay with these shaders and compare, or check the replay itself"},
    {"bench [OPTIONS] CAPTURE [DIRECTORY]", "time the frames and their programs on this machine's GPU"},
    {"eval MANIFEST VALUES", "compute the derived uniforms"},
    {"explain [RULE]", "describe a rule or a pass, or all of them"},
    {"manual", "print the man page, as roff"},
    {},
};

static const struct help_row inputs[] = {
    {"FILE", "its suffix selects stage and language: a.frag, a.frag.glsl, a.frag.hlsl, a.spv"},
    {"FILE:ENTRY[:STAGE]", "one entry point of an HLSL or SPIR-V file"},
    {"DIRECTORY", "every shader in it, recursively; outputs keep the structure"},
    {"@LIST", "a file with one job a line, each with its own options"},
    {"-", "standard input, with --stage"},
    {},
};

static const struct help_row examples[] = {
    {"shaderhone optimize -o out/ shaders/", "Drop-in replacements for a directory of shaders."},
    {"shaderhone verify shaders/ out/ && shaderhone bench shaders/ out/",
     "Check that they draw the same, and time them."},
    {"shaderhone optimize --link --host -o out/ water.vert water.frag",
     "Optimize across two stages, and move uniform math to the CPU."},
    {"shaderhone optimize --target mali --facts game.facts -o out/ shaders/", "Tune for one GPU family."},
    {"shaderhone capture --save-shaders src -o app.capture -- ./app",
     "Record four frames, and save their shaders."},
    {"shaderhone optimize -o out src && shaderhone verify app.capture out && shaderhone bench app.capture "
     "out",
     "Is the image the same, and is the frame faster?"},
    {"shaderhone diff water.frag | git apply", "Change your own source instead."},
    {"shaderhone check --format sarif -o advice.sarif shaders/", "Advice for a code-scanning service."},
    {},
};

static const struct help_row statuses[] = {
    {"0", "success"},
    {"1",
     "an input failed, verify found a difference or could compare nothing, or --exit-code found something"},
    {"2", "usage error"},
    {},
};

static struct help_row make_option_row(struct arena *arena, const shaderhone_option *option)
{
    struct text term = {.arena = arena};
    if (option->letter)
        text_printf(&term, "-%c, ", option->letter);
    text_printf(&term, "--%s", option->name);
    if (option->argument)
        text_printf(&term, " %s", option->argument);
    const char *separator = " ";
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        if (strcmp(*choice, "auto") != 0) {
            text_printf(&term, "%s%s", separator, *choice);
            separator = "|";
        }
    return (struct help_row){text_get_string(&term), option->help};
}

enum option_group { OPTIONS_LIBRARY, OPTIONS_RUN, OPTIONS_MEASURING };

static enum option_group get_option_group(const shaderhone_option *option)
{
    return option->offset < sizeof(shaderhone_options) ? OPTIONS_LIBRARY
           : is_measure_option(option)                 ? OPTIONS_MEASURING
                                                       : OPTIONS_RUN;
}

static const struct help_row *make_option_rows(struct arena *arena, enum option_group group)
{
    ARRAY(struct help_row) rows = {};
    shaderhone_option option;
    for (size_t i = 0; get_cli_option(i, &option); i++)
        if (get_option_group(&option) == group)
            array_push(arena, &rows, make_option_row(arena, &option));
    array_push(arena, &rows, (struct help_row){});
    return rows.items;
}

static void print_sections(struct arena *arena, void (*print)(const char *title, const struct help_row *rows))
{
    print("Commands", commands);
    print("Inputs", inputs);
    print("Options for the shaders", make_option_rows(arena, OPTIONS_LIBRARY));
    print("Options for files and the run", make_option_rows(arena, OPTIONS_RUN));
    print("Options for measuring", make_option_rows(arena, OPTIONS_MEASURING));
    print("Examples", examples);
    print("Exit status", statuses);
}

static void print_plain_section(const char *title, const struct help_row *rows)
{
    enum { WIDTH = 24 };
    printf("\n%s:\n", title);
    for (; rows->term; rows++) {
        if (strlen(rows->term) > WIDTH)
            printf("  %s\n  %*s  %s\n", rows->term, WIDTH, "", rows->description);
        else
            printf("  %-*s  %s\n", WIDTH, rows->term, rows->description);
    }
}

void print_help(struct arena *arena)
{
    printf("shaderhone: %s\n\nUsage: shaderhone COMMAND [OPTIONS] INPUT...\n", purpose);
    print_sections(arena, print_plain_section);
}

static void print_roff(const char *font, const char *text)
{
    printf("\\f%s", font);
    for (; *text; text++)
        printf(*text == '-' ? "\\%c" : "%c", *text);
    puts("\\fR");
}

static void print_roff_section(const char *title, const struct help_row *rows)
{
    printf(".SH \"%s\"\n", title);
    for (; rows->term; rows++) {
        puts(".TP");
        print_roff("B", rows->term);
        print_roff("R", rows->description);
    }
}

void print_manual(struct arena *arena)
{
    printf(
        ".TH SHADERHONE 1 \"\" \"shaderhone %s\"\n.SH NAME\nshaderhone \\- %s\n"
        ".SH SYNOPSIS\n.B shaderhone\n.IR COMMAND \" [\" OPTIONS \"] \" INPUT ...\n"
        ".SH DESCRIPTION\n"
        "By default an output replaces its input with no change to the application, and where nothing is\n"
        "gained it is the input, byte for byte. Messages read\n.IR \"FILE:LINE: severity: text [rule]\" .\n",
        shaderhone_version(), purpose);
    print_sections(arena, print_roff_section);
}

void print_targets(void)
{
    shaderhone_target target;
    for (size_t i = 0; shaderhone_target_at(i, &target); i++)
        printf("%-12s %s\n", target.name, target.description);
}
