#include "cli/eject/stock_profile.h"

#include "base/arena.h"
#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "predict/profile_format/clang_records.h"
#include "predict/profile_format/gcda_writer.h"

#include <stdlib.h>
#include <string.h>

#define GCDA_FOLDER "mlcc-counts"
#define SPECS_FILE "mlcc.specs"
#define PROFDATA_FILE "mlcc.profdata"

struct known_line {
    uint64_t id;
    const struct profile_line *line;
};

struct function_counts {
    const struct profile_line *line;
    uint32_t number;
};

/* What one source's latest compile took from the profile. */
struct unit_counts {
    const char *unit;
    struct function_counts *functions;
    size_t count;
    uint64_t peak;
};

struct used_counts {
    struct unit_counts *units; /* the hottest first */
    size_t count;
    size_t left_out; /* functions that had only their branches' counts */
};

static int compare_ids(const void *left, const void *right)
{
    const uint64_t a = ((const struct known_line *)left)->id,
                   b = ((const struct known_line *)right)->id;
    return (a > b) - (a < b);
}

static int compare_peaks(const void *left, const void *right)
{
    const struct unit_counts *const a = left, *const b = right;
    return a->peak != b->peak ? (a->peak < b->peak) - (a->peak > b->peak)
                              : strcmp(a->unit, b->unit);
}

static struct used_counts find_used(const struct ejection *ejection,
                                    const struct profile_table *table)
{
    struct known_line *const known = arena_alloc(table->count, sizeof *known);
    for (size_t i = 0; i < table->count; i++)
        known[i] = (struct known_line){profile_line_id(&table->lines[i]), &table->lines[i]};
    qsort(known, table->count, sizeof *known, compare_ids);
    struct used_counts used = {0};
    for (const struct build_record *build = ejection->builds.items;
         build < ejection->builds.items + ejection->builds.count; build++) {
        struct covered_line *covered;
        const size_t count = string_equal(build->compiler, ejection->compiler)
                                 ? latest_builds_covered(build, &covered)
                                 : 0;
        struct unit_counts unit = {.unit = build->unit};
        for (size_t i = 0; i < count; i++) {
            const struct known_line *const found =
                bsearch(&(struct known_line){.id = covered[i].id}, known, table->count,
                        sizeof *known, compare_ids);
            if (!found || !covered[i].has_counters) {
                used.left_out++;
                continue;
            }
            *ARENA_PUSH(unit.functions, unit.count) =
                (struct function_counts){found->line, covered[i].number};
            const uint64_t peak = strtoull(found->line->data, NULL, 10);
            unit.peak = peak > unit.peak ? peak : unit.peak;
        }
        if (unit.count > 0)
            *ARENA_PUSH(used.units, used.count) = unit;
    }
    if (used.count > 0)
        qsort(used.units, used.count, sizeof *used.units, compare_peaks);
    return used;
}

/* As GCC's gcc/gcov-io.h has it: "B22*" for release 12.2. */
static uint32_t gcov_version(const char *compiler)
{
    char *rest;
    const uint32_t major = (uint32_t)strtoul(string_after(compiler, "gcc-"), &rest, 10);
    const uint32_t minor = (uint32_t)strtoul(rest + (*rest == '.'), NULL, 10);
    return ('A' + major / 10) << 24 | ('0' + major % 10) << 16 | ('0' + minor) << 8 | '*';
}

static bool write_gcda(const struct unit_counts *unit, uint32_t version, uint64_t peak,
                       const char *path)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *const file = open_memstream(&bytes, &length);
    if (!file)
        return error_set("out of memory");
    gcda_write_header(file, version, peak);
    for (size_t i = 0; i < unit->count; i++)
        gcda_write_function(file, unit->functions[i].number, unit->functions[i].line->data);
    gcda_write_end(file);
    const bool done = fclose(file) == 0 && file_publish(path, bytes, length);
    free(bytes);
    return done;
}

static void add_flags(struct ejection *ejection, const char *flags)
{
    const struct strings words = strings_split(flags, " ");
    strings_extend(&ejection->flags, &words);
}

/* GCC names a profile after the object's absolute path, and a static function after that too. So
 * the specs name the profile after the source, and functions go by their numbers within it. The
 * options that write files of their own beside the object need the usual name. After %w, %B is the
 * base name of the source, not that of the object. */
static bool write_for_gcc(struct ejection *ejection, const struct used_counts *used)
{
    /* clang-format off */
    static const char specs[] =
        "*cc1_options:\n"
        "+ %{gsplit-dwarf|fstack-usage|save-temps*|fcallgraph-info*|fdump-*|"
        "fsave-optimization-record|ftest-coverage|coverage:;"
        ".c|.cc|.cp|.cpp|.cxx|.c++|.C|.CPP:-dumpbase-ext .gcda -dumpbase "
        "%{fprofile-use=*:/%w%B.gcda;:%:find-file(" GCDA_FOLDER "/%w%B.gcda)}}\n\n";
    /* clang-format on */
    const char *const folder = path_join(ejection->folder, GCDA_FOLDER);
    const char *const specs_path = path_join(ejection->folder, SPECS_FILE);
    if (!directory_remove(folder) || !directory_make_shared(folder) ||
        !file_publish(specs_path, specs, sizeof specs - 1))
        return false;
    for (const struct unit_counts *it = used->units; it < used->units + used->count; it++) {
        const char *const path = string_format("%s/%s.gcda", folder, path_base(it->unit));
        if (file_is_regular(path))
            strings_add(&ejection->lost,
                        string_format("the counts of %s, because a hotter source has the same name",
                                      it->unit));
        else if (!write_gcda(it, gcov_version(ejection->compiler), used->units[0].peak, path))
            return false;
    }
    strings_add(&ejection->files, specs_path);
    strings_add(&ejection->files, folder);
    add_flags(ejection, "-fprofile-correction --param=profile-func-internal-id=1 "
                        "-Wno-missing-profile -Wno-coverage-mismatch");
    return true;
}

/* Clang puts the source's name before that of a static function. */
static bool write_for_clang(struct ejection *ejection, const struct used_counts *used,
                            const char *stem, const struct profile_table *table)
{
    const char *const named = settings_get(ejection->settings, SETTING_COMPILER);
    const char *const versioned = profile_compiler(ejection->compiler);
    const struct clang_tool tool = {named && strstr(path_base(named), "clang") ? named
                                    : program_candidates(versioned).count > 0  ? versioned
                                                                               : "clang",
                                    ejection->compiler};
    struct strings all = {0};
    if (!clang_records_of_profile(&tool, stem, table, &all))
        return false;
    struct strings records = {0};
    struct strings statics = {0};
    for (size_t i = 0; i < all.count; i++)
        strings_add(string_after(all.items[i], CLANG_NO_FILE) ? &statics : &records, all.items[i]);
    for (const struct unit_counts *unit = used->units; unit < used->units + used->count; unit++) {
        struct strings own = {0};
        for (size_t i = 0; i < unit->count; i++)
            clang_records_of_line(unit->functions[i].line, &own);
        const struct strings *const list = profile_has_binary(table) ? &statics : &own;
        for (size_t i = 0; i < list->count; i++) {
            const char *const rest = string_after(list->items[i], CLANG_NO_FILE);
            struct text record = {0};
            text_add_escaped(&record, path_base(unit->unit), " " CLANG_RECORD_MARK);
            if (rest)
                strings_add(&records, string_format("%s%s", record.data, rest));
        }
    }
    strings_add(&ejection->files, path_join(ejection->folder, PROFDATA_FILE));
    add_flags(ejection,
              "-mllvm -static-func-full-module-prefix=false -Wno-profile-instr-unprofiled "
              "-Wno-profile-instr-out-of-date -Wno-backend-plugin -Qunused-arguments");
    return clang_records_write(&tool, &records, path_join(ejection->folder, PROFDATA_FILE));
}

bool stock_profile_write(struct ejection *ejection)
{
    const char *const stem = profile_stem(ejection->plan_path, ejection->compiler);
    const struct profile_table table = profile_table_load(stem, PROFILE_COUNTS_FILE);
    const struct used_counts used = find_used(ejection, &table);
    if (used.count == 0)
        return error_set(
            "the latest build used none of %s's own counters, and a stock compiler reads nothing "
            "else; run 'mlcc profile' with that compiler and a command to run",
            ejection->compiler);
    if (used.left_out > 0)
        strings_add(&ejection->lost,
                    string_format("the counts of %zu functions that were edited or only sampled",
                                  used.left_out));
    strings_add(&ejection->lost, "the targets of indirect calls to static functions");
    strings_add(
        &ejection->lost,
        string_format("the counts, after an edit of a source or with another release than %s",
                      ejection->compiler));
    return ejection->family == FAMILY_GCC ? write_for_gcc(ejection, &used)
                                          : write_for_clang(ejection, &used, stem, &table);
}

/* GCC takes the path that it finds for a spec, in which spaces and some other characters have a
 * meaning. */
struct strings stock_profile_path_flags(enum family family, const struct strings *paths)
{
    struct strings flags = {0};
    if (paths->count == 1) {
        if (family == FAMILY_GCC)
            strings_add(&flags, string_format("-specs=%s/" SPECS_FILE, paths->items[0]));
        strings_add(&flags, string_format("-fprofile-use=%s/%s", paths->items[0],
                                          family == FAMILY_GCC ? GCDA_FOLDER : PROFDATA_FILE));
    } else if (family == FAMILY_GCC && !strpbrk(strings_join(paths, ""), " \t\n%|\\")) {
        for (size_t i = 0; i < paths->count; i++)
            strings_add(&flags, string_format("-B%s/", paths->items[i]));
        strings_add(&flags, "-specs=" SPECS_FILE);
        strings_add(&flags, "-fprofile-use");
    }
    return flags;
}
