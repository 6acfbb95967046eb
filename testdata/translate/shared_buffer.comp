#version 430
// RUN: --emit spirv
// ERROR: the driver lays out the buffer 'Data'
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec3 total; float count; };

void main()
{
    count += total.x;
}
