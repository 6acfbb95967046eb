// Enough work that no driver unrolls a loop around it.
vec4 bend(vec4 x)
{
    x = abs(x.yzwx) * 0.25 - abs(x.wzyx) * 0.125;
    x = abs(x.yzwx) * 0.25 - abs(x.wzyx) * 0.125;
    return abs(x.yzwx) * 0.25 - abs(x.wzyx) * 0.125;
}

vec4 longBody(vec4 x)
{
    return bend(bend(bend(bend(bend(bend(clamp(x, 0.0, 1.0)))))));
}
