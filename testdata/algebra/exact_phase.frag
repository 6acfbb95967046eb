// When the time reaches one day in seconds, one ULP of the phase is visible. A bounded phase may be reassociated.
// RUN(unbounded): --only algebra --always-emit -DTIME=time
// RUN(bounded): --only algebra -DTIME=fract(time)
// FACT: uniform speed,rate range 0 9
// FIRES(unbounded): algebra 0
// FIRES(bounded): regroup-product 1
#version 330
in vec4 offset;
uniform vec4 speed;
uniform float time, rate;
out vec4 color;

void main()
{
    color = sin(speed * TIME * rate + fract(offset));
}
