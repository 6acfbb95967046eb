#version 100
precision highp float;
uniform mat4 views[10];
varying vec4 world;

// All ten products are worth moving, but ES 100 has eight varying slots, and the remaining products need `world`.
// CHECK-COUNT: 8 varying {{(highp )?}}vec
#define VIEW(i) normalize(views[i] * world)
void main()
{
    gl_FragColor = VIEW(0) + VIEW(1) + VIEW(2) + VIEW(3) + VIEW(4) + VIEW(5) + VIEW(6) + VIEW(7) + VIEW(8) + VIEW(9);
}
