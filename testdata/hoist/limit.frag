// ES 100 guarantees 16 fragment uniform vectors. 15 stay in use, so only the more expensive value is hoisted.
// RUN: --host --only hoist
// FIRES: hoist-value 1
// NOTE: uniform limit
// CHECK-NOT: normalize
// CHECK: sqrt
precision mediump float;
uniform vec4 colors[15];
varying vec4 shade;

void main()
{
    gl_FragColor = shade * normalize(exp2(colors[1]) + sin(colors[2])) + colors[14];
    gl_FragColor += shade.wzyx * sqrt(abs(colors[0]));
}
