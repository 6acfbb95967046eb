// A sum may cancel without a minus sign. Its operands are not separated unless their signs are known.
// RUN(signed): --only algebra --host --api gl --always-emit -DORIGIN=origin -DEYE=negative_eye
// RUN(positive): --only algebra --always-emit -DORIGIN=abs(origin) -DEYE=abs(negative_eye)
// FACT: uniform scale range 0 9
// FIRES(signed): algebra 0
// FIRES(positive): multiply-add 1
#version 330
in vec4 local, origin, negative_eye;
uniform vec4 scale;
out vec4 color;

void main()
{
    color = (ORIGIN * scale + EYE * scale.wzyx) + local;
}
