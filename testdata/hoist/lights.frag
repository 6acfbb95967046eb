// The trip count is a uniform, so the length of `lights` bounds the derived array. The loop is not unrolled.
// RUN(arrays): --host --only hoist
// RUN(disabled): --host --only hoist-value
// FIRES(arrays): hoist-array 3
// FIRES(disabled): hoist-array 0
// MANIFEST(arrays): "lights[].direction"
// MANIFEST(arrays): "length": 8
// CHECK(arrays): for (
// CHECK-NOT(arrays): normalize
#version 300 es
precision highp float;
struct Light { vec3 direction, color; float angle; };
uniform Light lights[4];
uniform mat3 view;
uniform int count;
in vec3 normal;
out vec4 color;

void main()
{
    color = vec4(0.0, 0.0, 0.0, 1.0);
    for (int i = 0; i < count; i++) {
        float facing = dot(normal, normalize(view * lights[i].direction));
        color.rgb += exp2(lights[i].color) * max(facing, cos(lights[i].angle));
    }
}
