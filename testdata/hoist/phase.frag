// The host and the GPU would round a large phase or a chaotic loop differently. A product is bit-identical on both.
// RUN(product): --host --only hoist -DWAVE=sin(time*speed*6.28)
// RUN(sum): --host --only hoist --always-emit -DWAVE=sin(time*speed*6.28+shift)
// RUN(loop): --host --only hoist --always-emit -DWAVE=iterate(shift)
// CHECK-COUNT(product): 0 sin(
// CHECK-COUNT(sum): 1 sin(
#version 330
uniform float time, speed, shift;
in vec4 tint;
out vec4 color;

// CHECK(loop): main()
float iterate(float x)
{
    x = clamp(x, 0.1, 0.9);
    for (int i = 0; i < 16; i++)
        x = 3.9 * x * (1.0 - x);
    return x;
}

// CHECK(loop): for (
void main()
{
    color = tint * exp2(0.5 * WAVE);
}
