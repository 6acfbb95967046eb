// A fetch at a NaN coordinate still returns a texel within its format's range.
// RUN: --only free-saturate --target mali
// FACT: texture * format rgba8
// FIRES: free-saturate 1
#version 330
in vec2 uv;
uniform float width, size;
uniform sampler2D image;
out vec4 color;

void main()
{
    color = min(texture(image, uv + width / size) * 1.5, 1.0);
}
