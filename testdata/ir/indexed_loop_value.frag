// A vector that depends on the loop counter and has a dynamic index is not a constant table.
// RUN: --always-emit
// CHECK: for
#version 330
in vec4 shade;
uniform int component;
out vec4 color;

void main()
{
    vec4 power = shade;
    color = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec4 scaled = power * float(i);
        color.x += scaled[component & 3];
        power *= shade;
    }
}
