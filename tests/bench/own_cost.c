/* own_cost COMMAND...
 * Prints the CPU milliseconds and the peak megabytes of COMMAND's own process, without its
 * children. They are read as it exits, or as it becomes another program. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double peak_megabytes(pid_t pid)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", (int)pid);
    FILE *const status = fopen(line, "r");
    double kilobytes = 0;
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtod(line + 6, NULL);
    if (status)
        fclose(status);
    return kilobytes / 1024;
}

static void print_cost(pid_t pid)
{
    clockid_t clock;
    struct timespec spent = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &spent);
    printf("%.2f %.1f\n", (double)spent.tv_sec * 1e3 + (double)spent.tv_nsec * 1e-6,
           peak_megabytes(pid));
}

int main(int argc, char **argv)
{
    const pid_t child = argc > 1 ? fork() : -1;
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFSTOPPED(status))
        return 2;
    ptrace(PTRACE_SETOPTIONS, child, NULL, (long)(PTRACE_O_TRACEEXIT | PTRACE_O_TRACEEXEC));
    for (long signal = 0; status >> 16 == 0; signal = WSTOPSIG(status))
        if (ptrace(PTRACE_CONT, child, NULL, signal) != 0 || waitpid(child, &status, 0) < 0)
            return 2;
    print_cost(child);
    ptrace(PTRACE_DETACH, child, NULL, NULL);
    return waitpid(child, &status, 0) < 0 || status != 0;
}
