#version 330
uniform sampler2D image;
uniform vec2 offset;
in vec2 uv;
out vec4 result;

void main()
{
    // One addition is cheaper than interpolating another varying.
    result = texture(image, uv) * texture(image, uv + offset);
}
