// Only one caller passes a unit vector.
// RUN: diff --only normalize-unit
// UNCHANGED
// REPORT: [normalize-unit]
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

vec3 encode(vec3 v)
{
    return normalize(v) * 0.5 + 0.5;
}

void main()
{
    vec3 n = normalize(a);
    color = vec4(encode(n) + encode(b), n.x);
}
