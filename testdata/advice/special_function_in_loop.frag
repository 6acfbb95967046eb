// With QUIET the sine is loop-invariant, so it does not count toward the loop's cost.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): special-function-in-loop 1
// FIRES(quiet): special-function-in-loop 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(uv, uv);
    for (int i = 0; i < 64; i++)
#if QUIET
        color = color * color.yzwx + sin(normal.x);
#else
        color = sin(color) + exp(color.yzwx);
#endif
}
