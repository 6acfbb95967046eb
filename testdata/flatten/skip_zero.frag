// RUN(default): --api gl --only skip-zero
// RUN(exact): --api gl --only skip-zero --exact
// FIRES(default): skip-zero 3
// CHECK(default): != 0.0
// CHECK(default): sin(
// UNCHANGED(exact)
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;

vec4 heavy(vec4 x)
{
    return sin(x * 3.0) * cos(x.yzwx * 5.0) + exp2(-x * x) * sqrt(abs(x.wzyx));
}

void main()
{
    color = tint + max(uv.x - 0.5, 0.0) * heavy(tint);
    color = mix(color, heavy(color), smoothstep(0.4, 0.6, uv.y));
    vec4 light = vec4(0.0);
    if (uv.x > uv.y)
        light = sqrt(abs(tint));
    color += light * heavy(uv.xyxy);
}
