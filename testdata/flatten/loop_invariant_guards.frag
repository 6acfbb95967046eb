// One call changes in each iteration, and the index of the other is bounds-checked inside the loop.
// RUN: --api gl --only loop-invariant --always-emit
// FIRES: loop-invariant 0
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;
uniform vec4 table[4];

vec4 heavy(vec4 x)
{
    return sin(x * 3.0) * cos(x.yzwx * 5.0) + exp2(-x * x) * sqrt(abs(x.wzyx));
}

void main()
{
    int trips = count & 7;
    bool inside = count >= 0 && count < 4;
    color = tint;
    for (int i = 0; i < trips; i++) {
        color = 0.25 * heavy(color);
        if (inside)
            color += heavy(table[count]);
    }
}
