// Four lights whose highlights are multiplied by a clamped N.L. Squares of CELL by CELL pixels share a normal.
// RULES: skip-zero
// CASE diffuse-noisy: CELL=1 SPECULAR=0
// CASE diffuse-smooth: CELL=64 SPECULAR=0
// CASE specular-noisy: CELL=1 SPECULAR=1
// CASE specular-smooth: CELL=64 SPECULAR=1
// CASE specular-blocks: CELL=16 SPECULAR=1
// CASE diffuse-blocks: CELL=16 SPECULAR=0
uniform sampler2D normals;
uniform vec3 tints[4];
uniform float roughness;
in vec2 uv;
out vec4 color;

vec3 highlight(vec3 n, vec3 l, vec3 v, float facing, vec3 tint)
{
#if SPECULAR
    vec3 h = normalize(l + v);
    float nh = dot(n, h), nv = abs(dot(n, v)), a = roughness * roughness;
    float d = nh * nh * (a - 1.0) + 1.0;
    float shadowing = facing * sqrt(a + (1.0 - a) * nv * nv) + nv * sqrt(a + (1.0 - a) * facing * facing);
    return mix(tint, vec3(1.0), pow(1.0 - abs(dot(v, h)), 5.0)) * (a / (d * d * shadowing + 0.001));
#else
    return tint;
#endif
}

void light(vec3 n, vec3 v, vec3 l, vec3 tint)
{
    float facing = max(dot(n, l), 0.0);
#if REWRITTEN
    if (facing != 0.0)
#endif
        color.rgb += facing * highlight(n, l, v, facing, tint);
}

void main()
{
    vec3 n = normalize(texelFetch(normals, ivec2(gl_FragCoord.xy) / CELL, 0).xyz - 0.5), v = normalize(vec3(uv, 1.0));
    color = vec4(0.1);
    light(n, v, vec3(0.6, 0.8, 0.0), tints[0]);
    light(n, v, vec3(0.0, 0.6, 0.8), tints[1]);
    light(n, v, vec3(-0.8, 0.0, 0.6), tints[2]);
    light(n, v, vec3(0.0, -0.8, 0.6), tints[3]);
}
