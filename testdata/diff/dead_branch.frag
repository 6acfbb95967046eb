// The branch is dead only in this build.
// RUN: diff --only normalize-dot -D FLIP=0
// FACT: varying b range -1 1
// UNCHANGED
// REPORT: [normalize-dot]
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;

void main()
{
    vec3 n = normalize(a);
    if (FLIP == 1)
        n = -n;
    color = vec4(dot(n, b));
}
