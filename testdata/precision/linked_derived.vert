// The range of `shade` comes from a derived uniform, whose range comes from the original stages.
// RUN: --target mali --link --host
// FIRES: hoist-value 2
// FACT: uniform sun,gain range 0 1
// FACT: attribute weight range 0 1
#version 300 es
uniform vec3 sun;
in vec4 position;
in float weight;
out vec3 shade;

void main()
{
    shade = sqrt(sun) * weight;
    gl_Position = position;
}
