/* How `mlcc tune` speaks to the wrappers in the builds that it runs. Both come from one
 * installation, so none of this is stored or meant for users. */
#ifndef MLCC_BASE_TRIAL_PROTOCOL_H
#define MLCC_BASE_TRIAL_PROTOCOL_H

/* A folder. Its plan stands in for the project's, and each call is noted in its journal. */
#define TRIAL_FOLDER_VARIABLE "MLCC_TRIAL"
#define TRIAL_LOG "journal"

/* If this file exists in that folder, each call appends the files that it read: the time at which
 * it started, in microseconds as 8 bytes, and a list of absolute paths, as in base/pack.h. */
#define TRIAL_INPUTS "inputs"

/* A link creates this file in that folder when it leaves out the user's option to strip. */
#define TRIAL_UNSTRIPPED "unstripped"

/* The tune's folder, in the environment of every build and workload that it starts. */
#define TRIAL_OWNER_VARIABLE "MLCC_TRIAL_OWNER"

/* The folder that the project's plan will be in. */
#define TRIAL_ROOT_VARIABLE "MLCC_TRIAL_ROOT"

/* "single" or "atomic": a file that is to use a profile is built to write one instead. */
#define TRIAL_PGO_RUN_VARIABLE "MLCC_TRIAL_TRAIN"

/* Meanwhile, the option that gives a link the library that writes profiles. */
#define TRIAL_RUNTIME_VARIABLE "MLCC_TRIAL_RUNTIME"

/* For `mlcc-retrain collect`: candidates to record every function's size under. */
#define TRIAL_SWEEP_VARIABLE "MLCC_TRIAL_SWEEP"

/* For `mlcc-retrain evolve`: if set, records have the trails of the functions' orders. */
#define TRIAL_TRACE_VARIABLE "MLCC_TRIAL_TRACE"

/* A folder, for the last build: the real plan is in force, but calls are still noted there. */
#define TRIAL_WATCH_VARIABLE "MLCC_TRIAL_WATCH"

#endif
