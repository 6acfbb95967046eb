/* verify, bench and capture. */
#ifndef SHADERHONE_CLI_MEASURE_H
#define SHADERHONE_CLI_MEASURE_H

#include "driver/cli/client.h"
#include "driver/cli/modes.h"

/* measure_capture.c */
enum cli_status run_capture(struct cli_session *session, const struct cli_settings *settings);
enum cli_status run_replay(struct cli_session *session, shaderhone_command command,
                           const struct cli_settings *settings);

/* measure_shaders.c */
enum cli_status run_shader_measurement(struct cli_session *session, shaderhone_command command,
                                       const struct cli_settings *settings);

/* measure.c */
enum cli_status run_verify(struct cli_session *session, const struct cli_settings *settings);
enum cli_status run_bench(struct cli_session *session, const struct cli_settings *settings);
shaderhone_measure_options make_measure_options(shaderhone_command command,
                                                const struct cli_settings *settings);
/* Calls arena_fail unless the value `path` of `option` is null, missing or a directory. */
void check_output_directory(struct arena *arena, const char *option, const char *path);
/* Writes the images of `result` as `directory`/`stem`.KIND.png. For a capture, the stem is "frameN". */
void write_images(struct arena *arena, const shaderhone_result *result, const char *directory,
                  const char *stem);
/* Prints the messages and the report, and returns the exit status. */
enum cli_status report_measurements(struct arena *arena, const struct cli_settings *settings,
                                    const shaderhone_result *const *results, size_t count);

#endif
