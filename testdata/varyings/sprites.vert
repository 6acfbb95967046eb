// RUN: --link --only varyings
// FIRES: affine-to-vertex 0
// UNCHANGED
#version 120

void main()
{
    gl_TexCoord[0] = gl_Vertex;
    gl_TexCoord[1] = gl_Vertex.wzyx;
    gl_FrontColor = gl_Vertex * 3.0;
    gl_PointSize = 4.0;
    gl_Position = gl_Vertex;
}
