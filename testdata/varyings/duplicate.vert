// RUN: --link --only duplicate-varying,dead-varying
// FIRES: duplicate-varying 2
#version 330
uniform vec2 scale;
in vec4 position;
out vec2 centre, above;
out float depth;
noperspective out vec2 screen;
flat out vec2 corner;

void main()
{
    centre = position.xy * scale;
    above = (position.xy - vec2(0.0, 1.0)) * scale;
    depth = -centre.y;
    screen = centre;
    corner = centre;
    gl_Position = position;
}
