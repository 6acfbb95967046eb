// CHECK(apart): binding = 34
// CHECK(linked): binding = 2
#version 450
layout(set = 0, binding = 1) uniform Light { vec3 direction; float reach; };
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main()
{
    color = shade;
    if (length(direction) > reach)
        color.rgb *= normalize(direction + 0.1);
}
