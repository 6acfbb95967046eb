/* Checks that an application can use one program in place of another without changing its own code. */
#ifndef SHADERHONE_RENDER_INTERFACE_H
#define SHADERHONE_RENDER_INTERFACE_H

#include "driver/render/drawable.h"

#define INTERFACE_LINK_HINT "; pass --link if the stages are always used together"

/* Fails `arena` with the first difference. `old` and `new` are the drawables of `before` and `after`. Unless
 * `is_linked`, each stage of `after` must also work with the other stages of `before`. */
void interface_check_replacement(struct arena *arena, const struct prepared_program *before,
                                 const struct render_drawable *old, const struct prepared_program *after,
                                 const struct render_drawable *new, bool is_linked);

#endif
