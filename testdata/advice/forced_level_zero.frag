// With QUIET the sampler selects the mip level, as the advice recommends.
// RUN(fires): check --enable forced-level-zero -DQUIET=0
// RUN(quiet): check --enable forced-level-zero -DQUIET=1
// FIRES(fires): forced-level-zero 1
// FIRES(quiet): forced-level-zero 0
// RUN(default): check -DQUIET=0
// FIRES(default): forced-level-zero 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D image;

void main()
{
#if QUIET
    color = texture(image, uv) * normal.z;
#else
    color = textureLod(image, uv, 0.0) * normal.z;
#endif
}
