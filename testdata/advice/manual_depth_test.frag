// With QUIET the texel is compared with a constant, which is a mask and not a depth test.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): manual-depth-test 1
// FIRES(quiet): manual-depth-test 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D image;

void main()
{
    float stored = texelFetch(image, ivec2(gl_FragCoord.xy), 0).r;
#if QUIET
    if (stored < 0.5)
#else
    if (stored < gl_FragCoord.z)
#endif
        discard;
    color = vec4(normal, 1.0);
}
