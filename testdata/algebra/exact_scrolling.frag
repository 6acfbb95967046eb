// When the time reaches one day in seconds, one ULP of the scrolling offset is a large fraction of a texel.
// RUN(unbounded): --only algebra --always-emit -DTIME=time
// RUN(bounded): --only algebra -DTIME=fract(time)
// FACT: uniform speed range -9 9
// FIRES(unbounded): algebra 0
// FIRES(bounded): regroup-product 1
#version 330
in vec3 uv;
uniform vec3 speed;
uniform float time, rate;
uniform sampler3D waves;
out vec4 color;

void main()
{
    color = texture(waves, uv + speed * TIME * fract(rate));
}
