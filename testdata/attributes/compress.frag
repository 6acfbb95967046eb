#version 330
uniform sampler2D image;
in vec4 shade;
in vec4 stripes;
in vec4 uv;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main()
{
    first = shade;
    second = sin(stripes) + texture(image, uv.xy + uv.zw);
}
