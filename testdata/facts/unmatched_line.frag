// RUN(lax): --only specialize
// RUN(strict): --only specialize --strict-facts
// FACT: uniform elsewhere constant 1
// NOTE(lax): elsewhere
// ERROR(strict): elsewhere
#version 330
uniform vec4 tint;
out vec4 colour;

void main()
{
    colour = tint;
}
