/* A compiler that takes no time, so that what is left is the wrapper's. Until STAND_IN_IDLE is set
 * it is the real one, which lets the wrapper identify it and fill its cache. */
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc == 0 || getenv("STAND_IN_IDLE"))
        return 0;
    argv[0] = "gcc";
    execvp(argv[0], argv);
    return 127;
}
