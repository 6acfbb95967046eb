// RUN(usual): --link --only varyings
// RUN(preamble): --link --only varyings --target adreno
// FIRES(usual): flat-to-vertex 1
// CHECK(usual): uniform lowp float dimming;
// FIRES(preamble): flat-to-vertex 0
#version 300 es
uniform mediump float turn;
in vec4 position;
out vec2 uv;

void main()
{
    uv = position.xy * turn;
    gl_Position = position;
}
