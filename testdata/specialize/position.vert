// RUN(plain): --only specialize
// RUN(free): --only specialize --reorder-position
// FACT: uniform angle constant 0.5
// FACT: uniform skinned constant false
// FIRES(plain): constant-uniform 1
// WAITS(plain): constant-uniform --reorder-position
// FIRES(free): constant-uniform 2
#version 330
uniform float angle;
uniform bool skinned;
uniform mat4 bone;
in vec4 position;

// CHECK: main()
// CHECK-NOT: bone
void main()
{
    vec4 p = skinned ? bone * position : position;
    gl_Position = vec4(p.xy * cos(angle), p.zw);
}
