// With QUIET, early_fragment_tests forces the early depth test despite the discard.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): discard-early-z 1
// FIRES(quiet): discard-early-z 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D image;
#if QUIET
layout(early_fragment_tests) in;
#endif

void main()
{
    color = texture(image, uv) * normal.z;
    if (color.a < 0.5)
        discard;
}
