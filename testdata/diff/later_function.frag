// The call reaches a later function that discards, so it must not move into the branch.
// RUN: diff --only sink-into-branch
// UNCHANGED
// REPORT: [sink-into-branch]
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform sampler2D image;

void inner(vec3 v);

vec3 outer(vec3 v)
{
    inner(v);
    return sin(exp(cos(v) + sqrt(abs(a)))) * cos(sin(a * v));
}

void inner(vec3 v)
{
    if (v.x > 12345.0)
        discard;
}

void main()
{
    color = vec4(0.1);
    vec3 wave = outer(b);
    if (uv.x > 0.5) {
        color.rgb += wave * texture(image, vec2(0.5)).rgb;
    }
}
