// RUN(amd): --only free-saturate --target rdna2
// FIRES(amd): free-saturate 1
// CHECK(amd): clamp(
// The clamp is slower on NVIDIA, so the generic target keeps the max.
// RUN(generic): --only free-saturate
// UNCHANGED(generic)
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    color = vec4(max(dot(normalize(p), normalize(q)), 0.0));
}
