#version 330
in vec2 centre, above;
in float depth;
// These are equal at the vertices, but have different interpolation qualifiers.
// CHECK: noperspective in vec2 screen;
// CHECK: flat in vec2 corner;
// CHECK-NOT: depth
noperspective in vec2 screen;
flat in vec2 corner;
out vec4 result;

void main()
{
    result = vec4(centre * above + depth, screen - corner * 0.5);
}
