/* Selects the graphics drivers of tests and benchmarks. Call these before anything is drawn. */
#ifndef SHADERHONE_TESTS_ENVIRONMENT_H
#define SHADERHONE_TESTS_ENVIRONMENT_H

/* Selects llvmpipe and lavapipe, configured to compile quickly, unless SHADERHONE_RENDERER selects another
 * device. */
void select_test_renderer(void);
/* Selects RADV's null device, which compiles for an AMD GPU without one. */
void select_radv_compiler(void);

#endif
