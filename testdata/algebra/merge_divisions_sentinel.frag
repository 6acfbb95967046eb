// The product of two sentinels overflows, whether they are divisors or numerators.
// RUN(divides): --only algebra --always-emit -DOVER(x)=/limit.x
// RUN(multiplies): --only algebra --always-emit -DOVER(x)=*inverse_limit.x
// UNIFORM: limit 1e20 1e20
// UNIFORM: inverse_limit 1e-20 1e-20
// FIRES: merge-divisions 0
// PIXEL: 1 1 1 1
#version 330
in vec4 depth;
uniform vec2 limit, inverse_limit;
out vec4 color;

void main()
{
    color = (limit.x - depth) OVER(x) * ((limit.y - depth.x) OVER(y));
}
