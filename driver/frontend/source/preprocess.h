/* The preprocessor for GLSL and HLSL. */
#ifndef SHADERHONE_PREPROCESS_H
#define SHADERHONE_PREPROCESS_H

#include "driver/frontend/source/lexer.h"

struct preprocess_options {
    const char *const *defines; /* as after -D: NAME, NAME=TEXT or NAME(x)=TEXT */
    size_t define_count;
    include_callback *include; /* null makes every #include fail */
    void *include_data;
    /* Optional. Called at the first use of an undefined name that starts with GL_ or __, or is VULKAN.
     * Returns false if the compiler does not control `name`; otherwise sets `*value` to its text, or to null
     * if it is undefined. */
    bool (*builtin)(void *data, const char *name, const char **value);
    void *builtin_data;
    bool is_hlsl; /* #if and #line follow C++ instead of GLSL */
};

/* A `#pragma shaderhone TEXT` line. */
struct pragma {
    const char *text;
    struct source_location source_location;
};

/* An #include that was executed, or skipped because of #pragma once. */
struct inclusion {
    uint32_t depth; /* 0 in the main file */
    uint32_t start; /* the offset of the directive in the including file */
    uint32_t file;
    const char *header_name; /* "FILE" or <FILE> */
    bool skipped;
};

/* The effect of #line on a file's __LINE__ and __FILE__. */
struct line_mapping {
    int64_t line_shift, file_number;
};

/* One branch of a conditional whose result another build may change. */
struct conditional_region {
    uint32_t file, start, end;
    bool active;
};

struct preprocessed {
    token_array tokens; /* without #version; an uncounted TOKEN_END follows them */
    struct map symbols;
    ARRAY(struct pragma) pragmas;
    ARRAY(const char *) undefined; /* macros that were tested and had never been defined */
    ARRAY(struct inclusion) inclusions;
    ARRAY(struct conditional_region) regions;
    struct map line_directives; /* struct line_mapping, by the uint32_t file and start of each #line */
    int line_directive_bias;    /* the line after `#line N` is N plus this */
    bool is_hlsl;
    /* Why compilers of the language would produce different tokens, or null. */
    const char *ambiguity;
    struct source_location ambiguity_location;
};

/* Preprocesses sources->files[0]. Calls sources_fail on an error. */
struct preprocessed preprocess_source(struct sources *sources, const struct preprocess_options *options);

/* Returns the "FILE" or <FILE> at the start of `tokens`, which end in a TOKEN_END, or null. */
const char *get_header_name(struct arena *arena, const struct token *tokens);

/* Returns the operands of the #define that is equivalent to the -D `option`. */
const char *convert_define_option(struct arena *arena, const char *option);

#endif
