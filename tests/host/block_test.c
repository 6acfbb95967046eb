/* The generated header reads the application's std140 bytes, and distinguishes two blocks with the same name.
 */
#include "layouts.h"
#include "tests/check.h"

static void test_derives_from_block_bytes(void)
{
    /* padding; three rows of basis; two spots */
    const float vertex_block[6][4] = {{9}, {1, 2}, {3, 4}, {5, 6}, {9, 9}, {10, 100}};
    const float fragment_block[2][4] = {{9, 9}, {3, 4}};
    layouts_uniforms uniforms;
    layouts_derived derived;
    layouts_initialize(&uniforms);
    layouts_read_Data(&uniforms, vertex_block);
    layouts_read_frag_Data(&uniforms, fragment_block);
    layouts_derive(&uniforms, &derived);

    const float expected[4] = {210, 430, 650, 5};
    for (int component = 0; component < 4; component++)
        CHECK_NEAR(derived.Hoisted.hoisted[0][component], expected[component], 0);
    CHECK_INT(sizeof(derived.Hoisted), 16);
    CHECK_INT(layouts_Hoisted_binding, 2);
}

int main(void)
{
    RUN_TEST(test_derives_from_block_bytes);
    return check_finish();
}
