// RUN(apart): --host --only hoist
// RUN(linked): --host --link --only hoist
// RUN(chosen): --host --link --only hoist --host-binding 1:4
// RUN(taken): --host --link --only hoist --host-binding 0:1
// CHECK(apart): binding = 30
// CHECK(linked): binding = 2
// CHECK(chosen): set = 1, binding = 4
// ERROR(taken): binding 1 of set 0 is in use
#version 450
layout(set = 0, binding = 0) uniform Scene { layout(row_major) mat4 model; vec4 spots[2]; } scene;
layout(push_constant) uniform Push { float zoom; } push;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 shade;

void main()
{
    shade = position * normalize(scene.model * scene.spots[1] + 0.1) * exp2(push.zoom * 0.1);
    gl_Position = position;
}
