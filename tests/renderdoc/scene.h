/* What the recorded test programs draw, on a blue background:
 *
 *   draw 0, program 0: the top left quarter, with a green texture and a red value that grows with each frame
 *   draw 1, program 1: the bottom left quarter, in the color (0.2, 0.4, 0.6) of a uniform block
 *   draw 2, program 1: the left half of the bottom right quarter, likewise
 *
 * Both programs use one vertex shader object. */
#ifndef SHADERHONE_TESTS_RENDERDOC_SCENE_H
#define SHADERHONE_TESTS_RENDERDOC_SCENE_H

enum { SCENE_WIDTH = 64, SCENE_HEIGHT = 48, SCENE_DRAW_COUNT = 3, SCENE_FRAME_MICROSECONDS = 20'000 };

/* The position and size of each draw, in clip space with y pointing up. */
constexpr float SCENE_RECTANGLES[SCENE_DRAW_COUNT][4] = {{-1, 0, 1, 1}, {-1, -1, 1, 1}, {0, -1, 0.5f, 1}};

/* The std140 data of `uniform Material { vec4 color; mat2 matrix; float scales[2]; }`. */
constexpr float SCENE_MATERIAL[20] = {0.2f, 0.4f, 0.6f, 1, 1, 2, 0, 0, 3, 4, 0, 0, 0.25f, 0, 0, 0, 0.75f};

static inline float scene_get_red(int frame)
{
    return (float)(frame % 256) / 255;
}

#endif
