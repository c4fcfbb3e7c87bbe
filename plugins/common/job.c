#include "plugins/common/job.h"

#include "extract/names.h"
#include "plugins/common/exclusions.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry {
    const char *name, *options;
};

/* The selected unit's lines of one kind, sorted by name. */
struct entries {
    struct entry *items;
    size_t count;
};

struct job job;

static char *body;              /* the job, after its first line */
static char *selected;          /* a copy of it, cut into fields */
static const char *unit_number; /* from the `ask` line */
static struct entries functions, cold, hot;
static struct choices file_choices; /* from the `file` line */

static FILE *report;
static char *report_text;
static size_t report_length;

static int descriptor_from(const char *variable)
{
    const char *const value = getenv(variable);
    return value ? (int)strtol(value, NULL, 10) : -1;
}

/* Steps over `prefix` if the text starts with it. */
static bool skip_prefix(const char **text, const char *prefix)
{
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

bool job_open(const char *tag)
{
    const int fd = descriptor_from(PROTOCOL_JOB_VARIABLE);
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    body = or_exit(calloc((size_t)status.st_size + 1, 1));
    if (pread(fd, body, (size_t)status.st_size, 0) != status.st_size)
        return false;
    const char *head = strsep(&body, "\n");
    const char *rest = body;
    if (!rest || !skip_prefix(&head, "job\t") || (tag && strcmp(head, tag) != 0))
        return false;
    job.observes = skip_prefix(&rest, "observe\n");
    job.lto = skip_prefix(&rest, "lto\n");
    job.traces = skip_prefix(&rest, "trace\n");
    job.relaxed = skip_prefix(&rest, "relaxed\n");
    job.wants_graphs = skip_prefix(&rest, "graphs\n");
    job.surveys = skip_prefix(&rest, "survey\n");
    return true;
}

static char *unescape(char *string)
{
    char *to = string;
    for (const char *from = string; *from; from++) {
        *to = *from;
        if (*from == '%' && from[1] && from[2]) {
            *to = (char)strtol((const char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        }
        to++;
    }
    *to = '\0';
    return string;
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp(((const struct entry *)left)->name, ((const struct entry *)right)->name);
}

static void read_unit_line(const char *kind, char *subject, char *rest)
{
    if (strcmp(kind, "file") == 0) {
        job.file_options = subject;
        if (choices_read(SCOPE_FILE, &(const char *){subject}, &file_choices) != CHOICES_OK)
            file_choices = (struct choices){0};
    } else if (strcmp(kind, "exact") == 0) {
        job.exact_reach = subject;
    } else if (strcmp(kind, "opaque") == 0) {
        job.has_opaque_math = true;
        job.plain_math = rest;
    } else if (strcmp(kind, "compare") == 0) {
        job.compares_math = true;
    } else if (strcmp(kind, "secrets") == 0) {
        job.has_no_secrets = true;
    } else if (strcmp(kind, "pragma") == 0) {
        job.has_pragma = true;
    } else if (strcmp(kind, "inlining") == 0) {
        job.inlining_options = subject;
    } else if (strcmp(kind, "ask") == 0) {
        job.asks = true;
        unit_number = subject;
    } else if (strcmp(kind, "counts") == 0 || strcmp(kind, "carry") == 0) {
        job.counts_stem = unescape(subject);
        job.only_carries = strcmp(kind, "carry") == 0;
    } else if (strcmp(kind, "generate") == 0) {
        job.generate = unescape(subject);
    } else if (strcmp(kind, "profile") == 0 && rest) {
        job.profile = unescape(subject);
        strsep(&rest, "\t");
        job.profile_unit = rest ? unescape(rest) : NULL;
    } else if (strcmp(kind, "exclude") == 0 && rest) {
        exclusions_add(subject, unescape(rest));
    } else if (strcmp(kind, "cold") == 0) {
        cold.items[cold.count++] = (struct entry){subject, ""};
    } else if (rest) {
        functions.items[functions.count++] = (struct entry){subject, rest};
    }
}

void report_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (report)
        vfprintf(report, format, arguments);
    va_end(arguments);
}

void report_path(const char *path)
{
    for (; *path; path++)
        report_format(*path == '%' || iscntrl((unsigned char)*path) ? "%%%02X" : "%c",
                      (unsigned char)*path);
}

static void start_report(const char *source)
{
    if (report)
        fclose(report);
    free(report_text);
    report = or_exit(open_memstream(&report_text, &report_length));
    fputs("unit\t", report);
    report_path(source);
    fputc('\n', report);
}

void job_select_unit(const char *source)
{
    if (!body)
        return;
    /* A compiler cache may respell the path, so a job's only unit is taken whatever its name. */
    const char *const first = strstr(body, "unit\t");
    const bool only_one = first && !strstr(first, "\nunit\t");
    size_t lines = 1;
    for (const char *at = body; (at = strchr(at, '\n')); at++)
        lines++;
    free(selected);
    struct entries *const lists[] = {&functions, &cold, &hot, NULL};
    for (struct entries *const *it = lists; *it; it++)
        **it = (struct entries){or_exit(realloc((*it)->items, lines * sizeof(struct entry))), 0};
    exclusions_clear();
    job.file_options = job.inlining_options = job.profile = job.profile_unit = NULL;
    job.counts_stem = job.generate = job.exact_reach = job.plain_math = NULL;
    job.compares_math = job.only_carries = false;
    job.asks = job.has_opaque_math = job.has_pragma = job.has_no_secrets = false;
    bool inside = false;
    for (char *rest = selected = or_exit(strdup(body)); rest;) {
        char *line = strsep(&rest, "\n");
        const char *const kind = strsep(&line, "\t");
        char *const subject = strsep(&line, "\t");
        if (subject && strcmp(kind, "unit") == 0)
            inside = only_one || strcmp(unescape(subject), source) == 0;
        else if (line && strcmp(kind, "hot") == 0)
            hot.items[hot.count++] = (struct entry){subject, line};
        else if (subject && inside)
            read_unit_line(kind, subject, line);
    }
    for (struct entries *const *it = lists; *it; it++)
        qsort((*it)->items, (*it)->count, sizeof(struct entry), compare_entries);
    start_report(source);
}

static bool file_line_has(enum phase phase)
{
    for (size_t knob = 0; job.file_options && knob < KNOB_COUNT; knob++)
        if (file_choices.of[knob] && knobs[knob].phase == phase)
            return true;
    return false;
}

bool job_adds_lto(void)
{
    return job.lto && job.file_options && file_choices.of[KNOB_LTO];
}

bool job_has_users_lto(void)
{
    return job.lto && !job_adds_lto();
}

bool job_binds_locally(void)
{
    return job.file_options && file_choices.of[KNOB_BIND_LOCAL];
}

bool job_changes_inlining(void)
{
    return file_line_has(PHASE_PROFILE) || file_line_has(PHASE_INLINING) || job_adds_lto() ||
           job_binds_locally();
}

static const char *options_named(const struct entries *entries, const char *name)
{
    const struct entry *const found = bsearch(&(struct entry){name, NULL}, entries->items,
                                              entries->count, sizeof *found, compare_entries);
    return found ? found->options : NULL;
}

/* Looks for the function's name, then for its stem with fewer and fewer scopes, then for "*". */
static const char *options_of_symbol(const struct entries *entries, const char *symbol)
{
    if (entries->count == 0)
        return NULL;
    char *const name = or_exit(name_of_symbol(symbol));
    char *const stem = or_exit(strdup(name));
    name_stem(name, stem);
    const char *options = options_named(entries, name);
    for (const char *key = stem; !options && key; key = stem_shortened(key))
        options = options_named(entries, key);
    free(name);
    free(stem);
    return options ? options : options_named(entries, "*");
}

const char *job_options_for(const char *symbol)
{
    const char *const options = options_of_symbol(&functions, symbol);
    return options && *options ? options : NULL;
}

bool job_is_cold(const char *symbol)
{
    return options_of_symbol(&cold, symbol) != NULL;
}

const char *job_hot_options(const char *symbol)
{
    return hot.count == 0 ? "" : options_of_symbol(&hot, symbol);
}

static void print_features(FILE *stream, const struct features *values)
{
    for (int i = IR_BLOCKS; values && values->known[GROUP_IR] && i < FEATURE_COUNT; i++)
        fprintf(stream, "%s%u", i == IR_BLOCKS ? "" : ",", values->of[i]);
}

const char *job_ask(const char *symbol, const struct features *values, bool has_counts)
{
    static FILE *questions;
    static FILE *answers;
    static char *answer;
    static size_t room;
    const char *const given = job_options_for(symbol);
    if (given)
        return given;
    if (!questions) {
        questions = or_exit(fdopen(descriptor_from(PROTOCOL_ASK_VARIABLE), "w"));
        answers = or_exit(fdopen(descriptor_from(PROTOCOL_ASK_VARIABLE), "r"));
    }
    char *const name = or_exit(name_of_symbol(symbol));
    fprintf(questions, "%s\t%s\t", unit_number, name);
    free(name);
    print_features(questions, values);
    if (fprintf(questions, "\t%d\n", has_counts) < 0 || fflush(questions) != 0 ||
        getline(&answer, &room, answers) <= 0)
        end_compiler(EXIT_FAILURE);
    answer[strcspn(answer, "\n")] = '\0';
    return answer;
}

bool job_read_options(const char *options, enum family family, struct choices *choices)
{
    const bool linked = skip_prefix(&options, PROTOCOL_LINKED);
    if (choices_read(SCOPE_FUNCTION, &options, choices) != CHOICES_OK)
        *choices = (struct choices){0};
    choices_keep_for(choices, family);
    return linked;
}

void job_limit_memory(void)
{
    const rlim_t least = 4ULL << 30;
    const rlim_t half = (rlim_t)sysconf(_SC_PHYS_PAGES) * (rlim_t)sysconf(_SC_PAGESIZE) / 2;
    const rlim_t most = half > least ? half : least;
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = most;
        setrlimit(RLIMIT_DATA, &limit);
    }
}

void report_function(const char *identifier, const char *symbol, const struct choices *applied,
                     const char *note, const struct features *values, const char *trace)
{
    if (!report)
        return;
    char options[CHOICES_LONGEST];
    choices_format(applied ? applied : &(const struct choices){0}, options);
    char *const name = or_exit(name_of_symbol(identifier));
    fprintf(report, "function\t%s\t%s\t%s\t%s\t", name, symbol, options, note ? note : "");
    free(name);
    print_features(report, values);
    fprintf(report, "\t%s\n", trace ? trace : "");
}

void report_frame(long bytes)
{
    report_format("frame\t%ld\n", bytes);
}

void report_defined(const char *symbol)
{
    if (!report)
        return;
    char *const name = or_exit(name_of_symbol(symbol));
    fprintf(report, "defined\t%s\n", name);
    free(name);
}

void report_inlining_withheld(const char *reason)
{
    report_format("withheld\t%s\n", reason);
}

void report_excluded_code(void)
{
    const char *const reason = exclusions_reason_against_file_line();
    if (!job.file_options || !reason)
        return;
    report_format("excluded\t%s\n", reason);
    report_send();
    end_compiler(EXIT_FAILURE);
}

void report_inlining_failed(const char *reason)
{
    report_format("failed\t%s\n", reason);
}

bool job_needs_rounding(void)
{
    return job.observes || job.surveys || job.exact_reach;
}

static void report_hazards(struct rounding_hazards hazards)
{
    report_format("\t%s\t%s", hazards.within_unit ? hazards.within_unit : "",
                  hazards.with_lto ? hazards.with_lto : "");
}

/* If no constant can reach a math call within the unit, the plain build makes every such call too.
 */
void report_rounding(struct rounding_hazards as_written, struct rounding_hazards with_opaque_math)
{
    const char *const with_lto = (job.has_opaque_math ? with_opaque_math : as_written).with_lto;
    if (job.exact_reach && !as_written.within_unit &&
        !(strcmp(job.exact_reach, "program") == 0 && with_lto))
        return;
    report_format("rounding");
    report_hazards(as_written);
    report_hazards(with_opaque_math);
    report_format("\n");
    if (job.surveys || job.exact_reach)
        end_compiler(report_send() && job.surveys ? EXIT_SUCCESS : EXIT_FAILURE);
}

void report_other_math(void)
{
    const struct rounding_hazards hazards = {ROUNDING_LIBM, ROUNDING_LIBM};
    job.exact_reach = "unit";
    report_rounding(hazards, hazards);
}

bool report_send(void)
{
    return !report ||
           (fflush(report) == 0 && write(descriptor_from(PROTOCOL_REPORT_VARIABLE), report_text,
                                         report_length) == (ssize_t)report_length);
}
