// RUN: --link --only varyings
// FIRES: affine-to-vertex 1
#version 120
varying vec4 eye;

void main()
{
    // CHECK-NOT: uniform
    // CHECK: gl_TextureMatrix[1]
    eye = gl_Vertex;
    gl_Position = gl_Vertex;
}
