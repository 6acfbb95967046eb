// A function's structs have the names of a global struct and of a uniform.
// RUN: --always-emit
// CHECK: struct Item_1
// CHECK: struct Scale_1
#version 330
struct Item { float weight; };
uniform Item item;
uniform float Scale;
in vec2 uv;
out vec4 color;

void main()
{
    float scale = Scale * item.weight;
    struct Item { vec2 offset; };
    struct Scale { float factor; };
    Item items[2] = Item[](Item(uv), Item(uv.yx));
    Scale scales[2] = Scale[](Scale(uv.x), Scale(uv.y));
    int index = int(uv.x > uv.y);
    color = vec4(items[index].offset, scales[index].factor, scale);
}
