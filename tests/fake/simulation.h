/* Simulated time for the tests of `mlcc tune`, so that no test depends on the machine's speed or
 * noise.
 *
 * Builds and workloads really run, and their files, output and exit status are real. But the
 * program in tests/project does only a little of its work, and starts the simulator, which reports
 * what all of it would have cost with that program's machine code. The fake executor turns the
 * reports into times and samples. The build folder's fake/ is an installation whose subcommands use
 * that executor. */
#ifndef MLCC_TESTS_FAKE_SIMULATION_H
#define MLCC_TESTS_FAKE_SIMULATION_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* In a workload's environment: the simulator's path, and the descriptor that it writes reports to.
 */
#define SIMULATOR_VARIABLE "SIMULATOR"
#define SIMULATOR_FD_VARIABLE "SIMULATOR_FD"
/* Set for the second of two workloads that run at once, for a test to make the two clash. */
#define SIMULATOR_SECOND_VARIABLE "SIMULATOR_SECOND"
/* If set, the program takes a fixed time as a benchmark does, and prints the seconds of its work.
 */
#define SIMULATOR_BENCHMARK_VARIABLE "SIMULATOR_BENCHMARK"

/* For a test to set: the seconds that a build takes, in place of 1; the machine's cores, in place
 * of 1; and by how much a cost may vary, in place of 0.005. The variations are the same in every
 * tune. */
#define SIMULATOR_BUILD_VARIABLE "SIMULATOR_BUILD_SECONDS"
#define SIMULATOR_CORES_VARIABLE "SIMULATOR_CORES"
#define SIMULATOR_NOISE_VARIABLE "SIMULATOR_NOISE"
/* Also for a test: how many times as fast the program is with mimalloc; and if the second is set,
 * that this holds only while another workload runs. */
#define SIMULATOR_ALLOCATOR_VARIABLE "SIMULATOR_ALLOCATOR_GAIN"
#define SIMULATOR_ONLY_IN_PAIRS_VARIABLE "SIMULATOR_ONLY_IN_PAIRS"

/* The time that one run of the program spent in one function. */
struct simulated_cost {
    char file[PATH_MAX]; /* the program or library with the function */
    uint64_t offset;     /* of the function in that file */
    double cpu_seconds;
    long threads; /* that shared the work; 0 if the main thread did it */
    bool has_mimalloc;
    bool is_static; /* the program is linked statically, so the timer cannot be loaded into it */
};

#endif
