/* killer KILLS MICROSECONDS COMMAND...
 * Runs COMMAND with the round's number in $ROUND until it has been killed KILLS times, each at a
 * random moment within MICROSECONDS. Prints the rounds that finished first. Fails if one failed. */
#include "base/rng.h"
#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    uint64_t kills;
    uint64_t longest;
    if (argc < 4 || !string_to_number(argv[1], &kills) || !string_to_number(argv[2], &longest))
        return 2;
    struct hash random = {1, 0};
    for (unsigned round = 1; kills > 0; round++) {
        setenv("ROUND", string_format("%u", round), 1);
        const pid_t child = fork();
        if (child < 0)
            return 2;
        setpgid(child, child);
        if (child == 0) {
            execvp(argv[3], argv + 3);
            _exit(127);
        }
        usleep((useconds_t)rng_below(&random, longest));
        kill(-child, SIGKILL);
        int status = 0;
        waitpid(child, &status, 0);
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
            kills--;
        else if (status != 0)
            return 1;
        else
            printf("%u\n", round);
    }
    return 0;
}
