#include "tests/render/environment.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Hides the other Vulkan drivers, because loading them takes longer than most tests. */
static void select_vulkan_driver(const char *manifest_pattern)
{
    glob_t found;
    if (glob(manifest_pattern, 0, nullptr, &found) == 0)
        setenv("VK_ICD_FILENAMES", found.gl_pathv[found.gl_pathc - 1], true);
    globfree(&found);
    setenv("NODEVICE_SELECT", "1", true);
}

void select_test_renderer(void)
{
    const char *selection = getenv("SHADERHONE_RENDERER");
    if (selection && strcmp(selection, "software") != 0)
        return;
    setenv("SHADERHONE_RENDERER", "software", true);
    select_vulkan_driver("/usr/share/vulkan/icd.d/lvp_icd*.json");
    /* The render targets are tiny, so threads and LLVM's optimizer would cost more time than they save. */
    setenv("LP_NUM_THREADS", "0", false);
    setenv("GALLIVM_PERF", "nopt", false);
}

void select_radv_compiler(void)
{
    setenv("SHADERHONE_RENDERER", "hardware", true);
    select_vulkan_driver("/usr/share/vulkan/icd.d/radeon_icd*.json");
    setenv("RADV_FORCE_FAMILY", "navi21", false);
}
