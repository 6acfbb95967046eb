/* Optimizes a shader from memory and prints it: cc optimize.c $(pkg-config --cflags --libs shaderhone) */
#include <shaderhone.h>
#include <stdio.h>

static const char shader[] = "#version 330\n"
                             "in vec3 normal, toLight;\n"
                             "out vec4 colour;\n"
                             "void main() { colour = vec4(dot(normalize(normal), normalize(toLight))); }\n";

int main(void)
{
    shaderhone_context *context = shaderhone_context_create(nullptr);
    shaderhone_source source = {.name = "lit.frag", .data = shader, .size = sizeof shader - 1};
    shaderhone_result *result = context ? shaderhone_optimize(context, &source, 1, nullptr) : nullptr;
    shaderhone_context_destroy(context);
    if (!result)
        return 1; /* out of memory; an invalid shader still gives a result */

    for (size_t i = 0; i < result->num_messages; i++) {
        const shaderhone_message *message = &result->messages[i];
        fprintf(stderr, "%s:%u: %s\n", message->file ? message->file : "", message->line, message->text);
    }
    bool succeeded = result->status == SHADERHONE_OK && fputs(result->outputs[0].data, stdout) != EOF;
    shaderhone_result_free(result);
    return succeeded ? 0 : 1;
}
