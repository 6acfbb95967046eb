#version 330
uniform sampler2D image;
uniform float near, far;
out vec4 result;

void main()
{
    // smoothstep implicitly computes the reciprocal of far - near.
    // CHECK-NOT: smoothstep(
    result = vec4(smoothstep(near, far, texture(image, gl_FragCoord.xy * 0.03).x));
}
