/* The state that resolve.c and resolve_macros.c share. */
#ifndef SHADERHONE_RESOLVER_H
#define SHADERHONE_RESOLVER_H

#include "driver/frontend/source/include_guard.h"
#include "driver/frontend/source/resolve.h"

/* How the text uses a macro, in any branch. */
struct macro_usage {
    const char *name;
    const char *alias; /* replaces the name of a -D macro that is reserved in shaders; otherwise null */
    bool is_option, is_used;
    /* The index plus 1 of the only file that defines it; 0 if no file does; otherwise SHARED_OWNER. */
    uint32_t owner;
    bool is_include_operand;          /* it is the operand of an #include */
    ARRAY(const char *) header_names; /* its definitions of the form "FILE" or <FILE> */
};
enum : uint32_t { SHARED_OWNER = UINT32_MAX };

/* Collected by the first pass over the text, for the second. */
struct text_usage {
    struct map macros; /* struct macro_usage, by name */
    bool pastes_tokens, uses_line_macro;
    bool needs_include_extension; /* for a #line that names a file */
    bool has_include, has_inlined_file;
};

/* Returns the entry for `name`, and creates it if there is none. */
struct macro_usage *usage_get_macro(struct text_usage *usage, const struct token *name);
/* Records a use of `token`. Returns the alias that replaces it, or null. */
const char *usage_record_token(struct text_usage *usage, const struct token *token);
/* Returns the index of `header_name` in macro->header_names, and adds it if it is new. */
size_t usage_add_header_name(struct text_usage *usage, struct macro_usage *macro, const char *header_name);
void usage_add_options(struct text_usage *usage, const struct preprocess_options *options);
/* Appends #undef and #define lines for the -D macros that the recorded text may use. */
void usage_write_options(struct text *text, struct text_usage *usage,
                         const struct preprocess_options *options);

#endif
