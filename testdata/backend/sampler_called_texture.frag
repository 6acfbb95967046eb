#version 130
// RUN: --always-emit --only specialize
// CHECK: texture2D(texture, uv)
uniform sampler2D texture;
in vec2 uv;

void main()
{
    gl_FragColor = texture2D(texture, uv);
}
