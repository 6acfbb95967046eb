// Vulkan allows an fp16 cosine an error of 2^-7, which fits only a larger error budget.
// RUN(default): --only half-precision --api vulkan --target mali --explicit-fp16 --always-emit
// RUN(wide): --only half-precision --api vulkan --target mali --explicit-fp16 --max-error 1/32
// FACT: varying angle range 0 0.5
// CHECK(default): cos(angle)
// CHECK-COUNT(wide): 0 cos(angle)
#version 450
layout(location = 0) in vec4 angle;
layout(location = 0) out vec4 color;

void main()
{
    color = cos(angle) * 0.75 + angle.yxwz * angle.wzyx * angle.zwxy * 0.25;
}
