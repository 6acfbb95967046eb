// The edit is valid in both builds, but one of them still needs `n`.
// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// CHANGED
// CHECK-NOT: - vec3 n
// CHECK: + color = vec4(dot(a, b) * inversesqrt(dot(a, a)));
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 n = normalize(a);
    color = vec4(dot(n, b));
#ifdef SHOW_NORMALS
    color.rgb = n;
#endif
}
