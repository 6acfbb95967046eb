// With QUIET the shader calls textureGather, which needs version 400.
// RUN(fires): check --enable version-too-high -DQUIET=0
// RUN(quiet): check --enable version-too-high -DQUIET=1
// FIRES(fires): version-too-high 1
// FIRES(quiet): version-too-high 0
#version 450
uniform sampler2D image;
in vec2 uv;
out vec4 color;

void main()
{
#if QUIET
    color = textureGather(image, uv);
#else
    color = texture(image, uv);
#endif
}
