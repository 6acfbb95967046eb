// The name of each fragment uniform except `unique` already has another meaning in this stage.
// RUN: --link
// FIRES: affine-to-vertex 1+
// CHECK: uniform highp mat4 unique;
// CHECK-NOT: mat4 count
// CHECK-NOT: mat4 Bone
// CHECK-NOT: mat4 distance
#version 100
const int count = 2;
struct Bone { vec4 offset; };
struct sh_moved { float weight; };
uniform Bone bones[count];
attribute vec4 position;
varying vec4 world;

void main()
{
    world = position * distance(bones[1].offset, position);
    gl_Position = position;
}
