// RUN(default): --host --only hoist
// FIRES(default): hoist-value 1
// MANIFEST-NOT(default): projection
// RUN(position): --host --only hoist --reorder-position
// RUN(off): --only hoist
// RUN(exact): --host --exact
// WAITS(off): hoist-value --host
// UNCHANGED(off,exact)
// FIRES(position): hoist-value 2
// MANIFEST(position): "no_longer_read": [ "{{model|projection}}",
// REPORT(position): from model
#version 300 es
uniform mat4 projection, model;
in vec4 position;
in vec3 normal;
out vec3 worldNormal;

void main()
{
    // CHECK(position): hoisted_vert[
    // CHECK-NOT(position): inverse(
    worldNormal = transpose(inverse(mat3(model))) * normal;
    gl_Position = projection * model * position;
}
