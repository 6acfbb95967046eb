#version 450
// RUN: --emit glsl --emit-version 300es
// ERROR: textureGather
uniform sampler2D image;
in vec2 uv;
out vec4 color;

void main()
{
    color = textureGather(image, uv);
}
