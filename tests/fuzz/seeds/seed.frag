#version 450
#pragma optimize(on)
#define COUNT (1 + 2)
#define JOIN(a, b) a##b
#define SQUARE(x) ((x) * \
                   (x))
#if defined(COUNT) && COUNT * 2 > 0x4 || !defined FLAT
#define SHADE(n, l) max(dot(n, l), 0.0)
#elif __LINE__ < 3
#error unreachable
#else
#undef COUNT
#endif

struct Light { vec3 direction, color; };
layout(set = 0, binding = 1) uniform Scene {
    Light lights[COUNT];
    float exposure;
    int mode;
};
layout(set = 0, binding = 2) uniform sampler2D albedo;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

/* Adds one light. */
bool shade(Light light, inout vec3 sum)
{
    if (light.color.r < 1e-3)
        return false;
    sum += SQUARE(light.color) * SHADE(normalize(normal), normalize(light.direction));
    return true;
}

void main()
{
    vec3 JOIN(s, um) = vec3(0.0);
    for (int i = 0; i < COUNT; i++)
        if (!shade(lights[i], sum))
            continue; // an unlit slot
    switch (mode % 3) {
    case 0: discard;
    case 1: sum *= exp2(exposure) / sqrt(exposure + 1.0);
    default: break;
    }
    color = texture(albedo, uv) * vec4(sum, 1.0);
}
