// The branch makes the min redundant only while LIMIT is at most 0.5, and other builds may set it higher.
// RUN: diff -DLIMIT=0.25 --only needless-bound
// UNCHANGED
#version 330
uniform float level;
in vec4 tint;
out vec4 color;

void main()
{
    color = tint;
    if (level < LIMIT)
        color *= min(level, 0.5);
}
