// RUN(all): --link --only dead-varying
// RUN(kept): --link --only dead-varying --keep history
// RUN(unlinked): --only varyings
// FIRES(all): dead-varying 3
// FIRES(kept): dead-varying 2
// UNCHANGED(unlinked)
#version 330
in vec4 position;
out vec4 colour;
out vec4 history;
out float undeclared;

void main()
{
    // CHECK-NOT(all): sin(
    // CHECK(kept): history = sin(
    // CHECK-NOT(all,kept): exp(
    colour = position * 0.5;
    history = sin(position);
    undeclared = exp(position.x);
    gl_Position = position;
}
