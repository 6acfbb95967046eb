// With QUIET, early_fragment_tests forces the early depth test despite the image store.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): storage-write-early-z 1
// FIRES(quiet): storage-write-early-z 0
#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0, rgba8) writeonly uniform image2D target;
#if QUIET
layout(early_fragment_tests) in;
#endif

void main()
{
    color = vec4(normal, 1.0);
    imageStore(target, ivec2(gl_FragCoord.xy), color);
}
