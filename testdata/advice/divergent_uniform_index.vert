// With QUIET the index is uniform, so one access serves the whole wave.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): divergent-uniform-index 1
// FIRES(quiet): divergent-uniform-index 0
#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in int bone;
layout(binding = 0) uniform Pose { mat4 bones[64]; int root; };

void main()
{
#if QUIET
    gl_Position = bones[root] * position;
#else
    gl_Position = bones[bone] * position;
#endif
}
