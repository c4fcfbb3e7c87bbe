/* advised [refuse]: prints whether the kernel may use huge pages for its static data, for a late
 * small block and for a large one. With an argument, it first has the kernel refuse them. */
#include "eligible.h"

#include <sys/prctl.h>
#include <unistd.h>

static char table[16 << 20];
static void *volatile small;

int main(int argc, char **argv)
{
    if (argc > 1)
        return prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0 || execl(argv[0], argv[0], (char *)NULL);
    for (int i = 0; i < 100000; i++)
        small = malloc(100);
    char *const large =
        realloc(calloc(40, 1 << 20), 80 << 20); // NOLINT(clang-analyzer-unix.Malloc)
    printf("%d %d %d\n", is_eligible(table + sizeof table / 2), is_eligible(small),
           is_eligible(large + (60 << 20)));
    free(large);
    return 0;
}
