#version 330
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in vec4 colour[];
in vec4 spare[];
out vec4 shade;
out vec4 unread;

void main()
{
    for (int i = 0; i < 3; i++) {
        shade = colour[i] * colour[0];
        unread = spare[i];
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
