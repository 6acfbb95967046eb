float diffuse(vec3 normal, vec3 toLight)
{
    return max(dot(normalize(normal), normalize(toLight)), 0.0);
}
