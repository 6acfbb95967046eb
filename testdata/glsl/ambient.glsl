uniform vec4 ambient;
