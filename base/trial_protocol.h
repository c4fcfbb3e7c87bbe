/* The environment variables and files by which `mlcc tune` controls the wrappers in the builds that
 * it runs. Both come from one installation, so none of this is stored or meant for users. */
#ifndef MLCC_BASE_TRIAL_PROTOCOL_H
#define MLCC_BASE_TRIAL_PROTOCOL_H

/* Names the trial's folder. The plan in that folder replaces the project's, and each call of the
 * wrapper is noted in the trial log there, the file TRIAL_LOG. */
#define TRIAL_FOLDER_VARIABLE "MLCC_TRIAL"
#define TRIAL_LOG "calls"

/* If this file exists in that folder, each call appends the files that it read: the time at which
 * it started, in microseconds as 8 bytes, and a list of absolute paths, as in base/pack.h. */
#define TRIAL_INPUTS "inputs"

/* A link creates this file in that folder when it leaves out the user's option to strip. */
#define TRIAL_UNSTRIPPED "unstripped"

/* The tune's folder, in the environment of every build and workload that it starts. */
#define TRIAL_OWNER_VARIABLE "MLCC_TRIAL_OWNER"

/* The folder that the project's plan will be in. */
#define TRIAL_ROOT_VARIABLE "MLCC_TRIAL_ROOT"

/* Set while building for the PGO run: a file that the plan gives a profile is instrumented to write
 * one instead. The value says how counters are updated, "single" or "atomic". */
#define TRIAL_PGO_RUN_VARIABLE "MLCC_TRIAL_TRAIN"

/* In such a build, the linker option that adds the runtime library which writes profiles. */
#define TRIAL_RUNTIME_VARIABLE "MLCC_TRIAL_RUNTIME"

/* For `mlcc-retrain collect`: a list of candidate options. The wrapper compiles under each one, and
 * records every function's size. */
#define TRIAL_SWEEP_VARIABLE "MLCC_TRIAL_SWEEP"

/* For `mlcc-retrain evolve`: if set, records include each function's trace through its passes, as
 * in predict/decision/plugin_protocol.h. */
#define TRIAL_TRACE_VARIABLE "MLCC_TRIAL_TRACE"

/* Names a folder for the trial log in a tune's last build, which uses the project's real plan. */
#define TRIAL_WATCH_VARIABLE "MLCC_TRIAL_WATCH"

#endif
