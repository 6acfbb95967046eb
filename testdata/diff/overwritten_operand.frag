// `v` is overwritten between the normalize and the dot product, so a new local preserves its value.
// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// CHECK: + vec3 nRaw = v;
// CHECK: v = a;
// CHECK: + color = vec4(v, dot(nRaw, b) * inversesqrt(dot(nRaw, nRaw)));
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform sampler2D image;

void main()
{
    vec3 v = texture(image, uv).rgb + 0.5;
    vec3 n = normalize(v);
    v = a;
    color = vec4(v, dot(n, b));
}
