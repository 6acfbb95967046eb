// An inactive branch hashes `seed`, and only blends `light`.
// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// FIRES: normalize-dot 1+
// CHECK-NOT: - float seed
// CHECK: + float light
#version 330
in vec3 a, b, c, d;
out vec4 color;

void main()
{
    float seed = dot(normalize(a), normalize(b));
    float light = dot(normalize(c), normalize(d));
    color = vec4(seed, light, 0.0, 1.0);
#ifdef GRAIN
    color.b = light * fract(sin(seed * 91.3) * 43758.5);
#endif
}
