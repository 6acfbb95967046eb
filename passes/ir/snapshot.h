/* Saves and restores memory in place, so that pointers to a module and its values stay valid. */
#ifndef SHADERHONE_IR_SNAPSHOT_H
#define SHADERHONE_IR_SNAPSHOT_H

#include "passes/ir/ir.h"

struct ir_saved_region {
    void *address;
    const void *bytes;
    size_t size;
};
typedef ARRAY(struct ir_saved_region) ir_snapshot;

/* Returns the state of `module`, which must be clean. Its types are not saved. */
ir_snapshot ir_save(ir_module *module);
/* Returns `module` to the state in `snapshot`, any number of times. Ids are not reused. */
void ir_load_snapshot(ir_module *module, const ir_snapshot *snapshot);

#endif
