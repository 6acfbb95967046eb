#version 100
precision highp float;
uniform mat4 count, Bone, distance, unique;
varying vec4 world;

void main()
{
    vec4 moved = unique * world;
    gl_FragColor = normalize(moved) + normalize(count * world) + normalize(Bone * world) + normalize(distance * world);
}
