// With QUIET the chain of fp16 operations is long enough to amortize its conversions.
// RUN(fires): check --api vulkan --target turing -DQUIET=0
// RUN(quiet): check --api vulkan --target turing -DQUIET=1
// FIRES(fires): half-conversions 1
// FIRES(quiet): half-conversions 0
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main()
{
    f16vec4 x = f16vec4(vec4(normal, uv.x) * uv.y);
#if QUIET
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
    x = x * x.yzwx + x.wzyx;
#endif
    color = vec4(x * x.yzwx) * uv.x;
}
