// With QUIET there is no interlock, so fragments are not serialized.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): pixel-interlock 1
// FIRES(quiet): pixel-interlock 0
#version 450
#extension GL_ARB_fragment_shader_interlock : require
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0, rgba8) coherent uniform image2D target;
#if !QUIET
layout(pixel_interlock_ordered) in;
#endif

void main()
{
#if !QUIET
    beginInvocationInterlockARB();
#endif
    color = imageLoad(target, ivec2(gl_FragCoord.xy)) + normal.x;
    imageStore(target, ivec2(gl_FragCoord.xy), color);
#if !QUIET
    endInvocationInterlockARB();
#endif
}
