/* Decides which files of a link must be left out of LTO, so that the result exports, binds and
 * interposes as the plain link does. Each function sets `left_out` in the inputs that it finds.
 * docs/internals/linking.md lists the reasons. */
#ifndef MLCC_CCWRAP_LINK_CHECKS_H
#define MLCC_CCWRAP_LINK_CHECKS_H

#include "ccwrap/link/link.h"

struct lto_checks {
    const struct link *link;
    struct link_inputs *inputs;
    /* Exports that LTO would take to be unused, and that the link must therefore ask for. */
    struct strings kept_exports;
    struct symbol_use *uses; /* private: the symbols of all inputs, sorted by name */
    size_t use_count;
};

/* Whether compilers know what the function does, and so add and remove calls to it. */
bool is_library_function(const char *name);

/* Indexes the symbols of the link's inputs, which the checks below change. */
struct lto_checks lto_checks_start(struct link *link);

/* Leaves out the files for which LTO is known to go wrong in ways that the linked file would not
 * show, and finds the exports to keep. `plain` is what the link without LTO made. */
void lto_check_inputs(struct lto_checks *checks, const struct toolchain *toolchain,
                      const struct dynamic_interface *plain);

/* Returns true if the link with LTO is equivalent to the plain one. Otherwise leaves out the files
 * that cause the differences, or all files if it cannot tell which do. */
bool lto_check_result(const struct lto_checks *checks, const struct dynamic_interface *plain,
                      const struct dynamic_interface *optimised);

/* After a link with LTO has failed, leaves out the files that define the symbols that its
 * untranslated messages name, or else all files. */
void lto_check_errors(const struct lto_checks *checks, const char *messages);

/* The number of files that have IR and have not been left out. */
size_t lto_files_remaining(const struct link_inputs *inputs);

#endif
