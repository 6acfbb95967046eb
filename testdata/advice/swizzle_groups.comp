// With QUIET the filter radius is 1, so adjacent workgroups share few texels.
// RUN(fires): check -DQUIET=0
// RUN(quiet): check -DQUIET=1
// FIRES(fires): swizzle-groups 1
// FIRES(quiet): swizzle-groups 0
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) uniform sampler2D image;
layout(binding = 0, rgba8) writeonly uniform image2D target;
const int RADIUS = QUIET == 1 ? 1 : 4;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int y = -RADIUS; y <= RADIUS; y++)
        for (int x = -RADIUS; x <= RADIUS; x++)
            sum += texelFetch(image, pixel + ivec2(x, y), 0);
    imageStore(target, pixel, sum);
}
