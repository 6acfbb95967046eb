#include <shaderhone.h>

int main(void)
{
    return shaderhone_worker_main();
}
