// With QUIET the texture is magnified, which needs filtering.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): point-fetch 1
// FIRES(quiet): point-fetch 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D image;

void main()
{
    vec2 size = vec2(textureSize(image, 0));
#if QUIET
    color = texture(image, 0.5 * gl_FragCoord.xy / size);
#else
    color = texture(image, gl_FragCoord.xy / size);
#endif
}
