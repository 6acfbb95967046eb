#version 400
layout(triangles) in;
in vec4 corner[];
out vec4 shade;

void main()
{
    shade = corner[0] * gl_TessCoord.x + corner[1] * gl_TessCoord.y + corner[2] * gl_TessCoord.z;
    gl_Position = gl_in[0].gl_Position * gl_TessCoord.x + gl_in[1].gl_Position * gl_TessCoord.y +
                  gl_in[2].gl_Position * gl_TessCoord.z;
}
