float lambert(vec3 n, vec3 l)
{
    return dot(normalize(n), l);
}
