#include "ccwrap/trial/trial_mode.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"

#include <stdlib.h>

struct call_mode trial_mode_read(void)
{
    const char *const folder = getenv(TRIAL_FOLDER_VARIABLE);
    const char *const counters = getenv(TRIAL_PGO_RUN_VARIABLE);
    struct call_mode mode = {
        .bypasses_launcher = folder || getenv(TRIAL_WATCH_VARIABLE),
        .private_folder = folder,
        .counts_folder = folder && counters ? path_join(folder, TRIAL_RAW_COUNTS) : NULL,
        .atomic_counters = string_equal(counters, "atomic"),
        .sweep = getenv(TRIAL_SWEEP_VARIABLE),
        .reports_graphs = getenv(TRIAL_GRAPHS_VARIABLE) != NULL,
        .traces_passes = getenv(TRIAL_TRACE_VARIABLE) != NULL,
    };
    if (folder)
        file_read(path_join(folder, TRIAL_HOT), &mode.hot_lines);
    return mode;
}
