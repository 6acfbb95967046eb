// The light terms already have the rounding error of normalize, so reassociating them adds no larger error.
// RUN: --only factor-sum
// FIRES: factor-sum 1
#version 330
in vec3 normal;
in vec4 albedo;
uniform vec4 ambient;
uniform vec3 key, fill;
out vec4 color;

void main()
{
    vec3 n = normalize(normal);
    color = ambient + albedo * max(dot(n, key), 0.0) + albedo * max(dot(n, fill), 0.0);
}
