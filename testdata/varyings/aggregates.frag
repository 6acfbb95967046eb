#version 410
uniform int which;
// CHECK-NOT: Surface
// CHECK: in mat3 frame;
// CHECK: in vec4 indexed[2];
in Surface {
    vec2 uv;
    flat vec2 cell;
    vec3 unread;
} surface;
in mat3 frame;
in mat2 partly;
in vec2 taps[2];
in vec4 indexed[2];
out vec4 result;

void main()
{
    result = vec4(frame * vec3(surface.uv * surface.cell, partly[1].x), dot(taps[0], taps[1])) * indexed[which & 1];
}
