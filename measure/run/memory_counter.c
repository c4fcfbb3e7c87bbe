#include "measure/run/memory_counter.h"
#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/layout.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void memory_counter_attach(struct child *child, const char *path)
{
    const char *const library = layout_path(LAYOUT_MEMORY_COUNTER);
    const char *const options = getenv("ASAN_OPTIONS");
    /* LD_PRELOAD has no way to quote its separators. */
    if (strpbrk(library, " :") || !file_append(path, "", 0))
        return;
    child_preload(child, library);
    strings_add(&child->environment, string_format(MEMORY_REPORT_VARIABLE "=%s", path));
    /* AddressSanitizer otherwise refuses to start behind another library. */
    strings_add(&child->environment,
                string_format("ASAN_OPTIONS=verify_asan_link_order=0:%s", options ? options : ""));
}

/* By program, then by process, and a process's latest report last. */
static int compare_reports(const void *left, const void *right)
{
    const struct memory_report *const a = left;
    const struct memory_report *const b = right;
    const int order = strncmp(a->program, b->program, sizeof a->program);
    if (order != 0 || a->process != b->process)
        return order ? order : (a->process > b->process) - (a->process < b->process);
    return (a->use.cpu_us > b->use.cpu_us) - (a->use.cpu_us < b->use.cpu_us);
}

struct programs_memory memory_counter_read(const char *path)
{
    struct programs_memory programs = {0};
    struct text contents = {0};
    file_read(path, &contents);
    unlink(path);
    struct memory_report *const reports = (struct memory_report *)(void *)contents.data;
    const size_t count = contents.length / sizeof *reports;
    if (count > 0)
        qsort(reports, count, sizeof *reports, compare_reports);
    for (size_t i = 0; i < count; i++) {
        const struct memory_report *const it = &reports[i];
        const char *const program =
            string_slice(it->program, strnlen(it->program, sizeof it->program));
        if (i + 1 < count && it[1].process == it->process &&
            memcmp(it[1].program, it->program, sizeof it->program) == 0)
            continue;
        if (programs.count == 0 || !string_equal(programs.items[programs.count - 1].path, program))
            ARENA_PUSH(programs.items, programs.count)->path = program;
        struct memory_use *const sum = &programs.items[programs.count - 1].use;
        sum->allocations += it->use.allocations;
        sum->page_faults += it->use.page_faults;
        sum->cpu_us += it->use.cpu_us;
        sum->peak_kb = it->use.peak_kb > sum->peak_kb ? it->use.peak_kb : sum->peak_kb;
    }
    return programs;
}
