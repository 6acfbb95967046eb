#version 100
precision mediump float;
uniform float angle;
uniform float count;

void main()
{
    // Without `flat`, interpolation could flip the comparison in some pixels.
    // CHECK-NOT: flat
    // CHECK: sqrt(
    gl_FragColor = vec4(sin(angle) * cos(angle), log2(sqrt(count)) * 3.0 >= 3.0 ? gl_FragCoord.xy : gl_FragCoord.yx, 1.0);
}
