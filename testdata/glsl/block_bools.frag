// RUN: --always-emit
#version 330
struct Lamp { vec3 tint; bool on; };
// CHECK: layout(std140) uniform Lamps
// CHECK-NOT: 0u
layout(std140) uniform Lamps { Lamp lamps[2]; bool dim; };
in vec2 uv;
out vec4 color;

void main()
{
    Lamp lamp = lamps[1];
    color = vec4(lamp.on ? lamp.tint : uv.xyx, dim ? 0.5 : 1.0);
}
