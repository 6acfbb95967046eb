// RUN(usual): --link --only varyings
// RUN(dense): --link --only varyings --vertex-ratio 2
// RUN(exact): --link --only varyings --exact
// FIRES(usual): affine-to-vertex 1
// CHECK(usual): uniform mat4 shadowMatrix;
// FIRES(dense,exact): affine-to-vertex 0
#version 330
in vec4 position;
out vec3 world;

void main()
{
    world = position.xyz;
    gl_Position = position;
}
