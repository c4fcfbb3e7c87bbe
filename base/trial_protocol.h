/* The environment variables and files by which `mlcc tune` and `mlcc profile` control the wrappers
 * in the builds that they run. All come from one installation, so none of this is stored, and only
 * one variable is meant for users. */
#ifndef MLCC_BASE_TRIAL_PROTOCOL_H
#define MLCC_BASE_TRIAL_PROTOCOL_H

/* Names the trial's folder. The plan in that folder replaces the project's, and each call of the
 * wrapper is noted in the trial log there, the file TRIAL_LOG. */
#define TRIAL_FOLDER_VARIABLE "MLCC_TRIAL"
#define TRIAL_LOG "calls"

/* If this file exists in that folder, each call appends the files that it read: the time at which
 * it started, in microseconds as 8 bytes, and a list of absolute paths, as in base/pack.h. */
#define TRIAL_INPUTS "inputs"

/* If this file exists in that folder, it has the `hot` lines for the plugin's jobs. */
#define TRIAL_HOT "hot"

/* A call creates this file in that folder if the build did not name mlcc as its compiler. */
#define TRIAL_INTERCEPTED "intercepted"

/* A link creates this file in that folder when it leaves out the user's option to strip. */
#define TRIAL_UNSTRIPPED "unstripped"

/* The tune's folder, in the environment of every build and workload that it starts. */
#define TRIAL_OWNER_VARIABLE "MLCC_TRIAL_OWNER"

/* The user's own state folder, with the plugins that `mlcc doctor` has built. A trial has another
 * for all else. */
#define TRIAL_STATE_VARIABLE "MLCC_TRIAL_STATE"

/* The folder that the project's plan will be in. */
#define TRIAL_ROOT_VARIABLE "MLCC_TRIAL_ROOT"

/* Set while building for the PGO run: a file that the plan gives a profile is instrumented to write
 * one instead. The value says how counters are updated: "atomic", or "single" for only where the
 * command has an option for threads. */
#define TRIAL_PGO_RUN_VARIABLE "MLCC_TRIAL_TRAIN"

/* In such a build, a compile whose counters are not atomic appends its source's absolute path and a
 * line end to this file. */
#define TRIAL_NOT_ATOMIC "not-atomic"

/* The folder, in the trial's, where the programs of such a build write their counts. */
#define TRIAL_RAW_COUNTS "raw"

/* In such a build, each compile appends a line to this file for each function:
 *
 *   COUNTS  SYMBOL  SHAPE  IDENT  FILE
 *
 * COUNTS is the base name of GCC's file of counts. FILE is absolute and escaped. */
#define TRIAL_COUNTED "counted"

/* If this is set in such a build, each compile also appends the plugin's `graph` lines to this
 * file, without that word. */
#define TRIAL_GRAPHS_VARIABLE "MLCC_TRIAL_GRAPHS"
#define TRIAL_GRAPHS "graphs"

/* Each process of such a program appends a line to this file when it starts and when its counts are
 * saved: one of these characters, its id, a space and its name. */
#define TRIAL_PROCESSES "processes"
enum { TRIAL_PROCESS_STARTED = '+', TRIAL_PROCESS_SAVED = '-', TRIAL_PROCESS_SAVED_THREADS = '=' };

/* The functions that integration/profile_runtime/ wraps. */
#define TRIAL_WRAPPED_FUNCTIONS                                                                    \
    "_exit _Exit daemon execl execle execlp execv execve execvp execvpe raise sigaction signal"

/* For users: the folder to which a program of `mlcc profile --instrument` writes its counts. */
#define COUNTS_FOLDER_VARIABLE "MLCC_COUNTS"

/* With these, a workload would write the counts elsewhere. */
#define TRIAL_PROFILE_RUNTIME_VARIABLES                                                            \
    COUNTS_FOLDER_VARIABLE " GCOV_PREFIX GCOV_PREFIX_STRIP LLVM_PROFILE_FILE"

/* In such a build, each link appends a line to this file for each object and library that it names:
 * the absolute path, escaped. */
#define TRIAL_LINKED "linked"

/* Names an undo log, in which each call enters the file that it is about to write. */
#define TRIAL_UNDO_VARIABLE "MLCC_TRIAL_UNDO"

/* For `mlcc-retrain collect`: a list of candidate options. The wrapper compiles under each one, and
 * records every function's size. */
#define TRIAL_SWEEP_VARIABLE "MLCC_TRIAL_SWEEP"

/* For `mlcc-retrain evolve`: if set, records include each function's trace through its passes, as
 * in predict/protocol/plugin_protocol.h. */
#define TRIAL_TRACE_VARIABLE "MLCC_TRIAL_TRACE"

/* Names a folder for the trial log in a tune's last build, which uses the project's real plan. */
#define TRIAL_WATCH_VARIABLE "MLCC_TRIAL_WATCH"

/* In that build and in trials, each compile appends the plugin's `branches` lines to this file,
 * without that word. */
#define TRIAL_BRANCHES "branches"

#endif
