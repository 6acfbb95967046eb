// Each float has its own precision qualifier, so regenerated code needs a default precision, and a new local in a
// patch needs a qualifier.
// RUN(optimize):
// CHECK(optimize): precision mediump float;
// CHECK(optimize): void main()
// RUN(diff): diff
// CHECK(diff): + mediump float
// CHANGED
#version 100
varying mediump vec3 near, far;
varying highp vec3 normal, light;

void main()
{
    mediump vec3 gain = near * far;
    gl_FragColor = vec4(gain * gain * dot(normalize(normal), normalize(light)), pow(gain.x + gain.y, 3.0));
}
