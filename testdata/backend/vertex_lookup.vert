// A vertex stage has texture2DLod without an extension, though glslang asks for one.
// RUN: --always-emit
// CHECK-NOT: #extension
// CHECK: texture2D(heights, position.xy)
// CHECK: texture2DLod(heights, position.yx, 1.0)
#version 120
uniform sampler2D heights;
attribute vec4 position;
varying vec4 shade;

void main()
{
    shade = texture2D(heights, position.xy) * texture2DLod(heights, position.yx, 1.0);
    gl_Position = position;
}
