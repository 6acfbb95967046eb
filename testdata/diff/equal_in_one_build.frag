// The two variables are equal only in this build, so the edit must use the one that the source uses.
// RUN: diff --only normalize-dot -D WIDE=2.0 -D NARROW=2.0
// FACT: varying uv range 0 1
// CHECK: + color.a = dot(wide, uv.xyx) * inversesqrt(dot(wide, wide));
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 wide = a + b * WIDE;
    vec3 narrow = a + b * NARROW;
    vec3 n = normalize(wide);
    color.rgb = narrow;
    color.a = dot(n, uv.xyx);
}
