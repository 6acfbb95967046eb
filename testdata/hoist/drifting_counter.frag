// Near 1e5 a step of 0.1 is rounded, so the counter cannot be converted to an array index.
// RUN(near): --host --only hoist
// FIRES(near): hoist-array 1+
// RUN(far): --always-emit --host --only hoist -DSTART=100000.0
// FIRES(far): hoist-array 0
#version 330
#ifndef START
#define START 1.0
#endif
uniform float scale;
in vec2 uv;
out vec4 color;

void main()
{
    color = vec4(0.0);
    for (float x = START; x < START + 9.95; x += 0.1)
        color += 0.01 * atan(uv.x * exp(atan((x - START) * scale)));
}
