#include "integration/gcc/exchange.h"

static char *job;
static bool observes;
static const char *file_options, *profile;
static hash_map<nofree_string_hash, const char *> *decisions;
static pretty_printer *report;

static int descriptor_from(const char *variable)
{
    const char *const value = getenv(variable);
    return value ? static_cast<int>(strtol(value, nullptr, 10)) : -1;
}

static const char *after(const char *string, const char *prefix)
{
    return startswith(string, prefix) ? string + strlen(prefix) : nullptr;
}

bool job_open(const char *tag)
{
    const int fd = descriptor_from(PROTOCOL_JOB_VARIABLE);
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    job = XCNEWVEC(char, status.st_size + 1);
    if (pread(fd, job, status.st_size, 0) != status.st_size)
        return false;
    const char *const found = after(strsep(&job, "\n"), "job\t");
    observes = job && startswith(job, "observe\n");
    return job && found && strcmp(found, tag) == 0;
}

static char *escaped(const char *string)
{
    char *const result = XCNEWVEC(char, 3 * strlen(string) + 1);
    for (char *to = result; *string; string++)
        to += snprintf(to, 4, *string == '%' || ISCNTRL(*string) ? "%%%02X" : "%c",
                       static_cast<unsigned char>(*string));
    return result;
}

static char *unescaped(const char *string)
{
    char *const result = XCNEWVEC(char, strlen(string) + 1);
    hex_init();
    for (char *to = result; *string; string += *string == '%' ? 3 : 1)
        *to++ = static_cast<char>(*string == '%' ? hex_value(string[1]) * 16 + hex_value(string[2])
                                                 : *string);
    return result;
}

static void add_field(const char *text)
{
    pp_string(report, text);
    pp_character(report, '\t');
}

void job_select_unit(const char *source)
{
    if (!job)
        return;
    // A compiler cache may respell the path, so a job's only unit is taken whatever its name.
    const char *const first = strstr(job, "unit\t");
    const bool only_one = first && !strstr(first, "\nunit\t");
    const char *const name = escaped(source);
    decisions = new hash_map<nofree_string_hash, const char *>;
    report = new pretty_printer;
    add_field("unit");
    pp_string(report, name);
    pp_newline(report);
    bool selected = false;
    for (char *rest = xstrdup(job); rest;) {
        char *line = strsep(&rest, "\n");
        const char *const kind = strsep(&line, "\t");
        const char *const subject = line ? strsep(&line, "\t") : "";
        if (strcmp(kind, "unit") == 0)
            selected = only_one || strcmp(subject, name) == 0;
        else if (selected && strcmp(kind, "file") == 0)
            file_options = subject;
        else if (selected && strcmp(kind, "profile") == 0)
            profile = unescaped(subject);
        else if (selected && line)
            decisions->put(subject, line);
    }
}

bool job_observes()
{
    return observes;
}

const char *job_file_options()
{
    return file_options;
}

const char *job_profile()
{
    return profile;
}

// A clone is named after its origin: f.isra.0, f.part.0, f._omp_fn.0. The caller frees the result.
static char *origin_name(tree function)
{
    const char *const name = DECL_NAME(function) ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
    return xstrndup(name, strcspn(name, "."));
}

// A nested function may share its name with one that the wrapper knows.
static bool is_nested(tree function)
{
    return decl_function_context(DECL_ORIGIN(function)) != NULL_TREE;
}

const char *job_options_for(tree function)
{
    if (!decisions || is_nested(function))
        return nullptr;
    char *const name = origin_name(function);
    const char *const *const found = decisions->get(name);
    free(name);
    return found ? *found : nullptr;
}

void report_function(tree function, const char *applied, const char *note, const features *values)
{
    if (!report || is_nested(function))
        return;
    char *const name = origin_name(function);
    const char *const symbol =
        targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
    const char *const fields[] = {"function", name, symbol, applied, note ? note : ""};
    for (const char *const field : fields)
        add_field(field);
    free(name);
    for (int i = IR_BLOCKS; values && i < FEATURE_COUNT; i++)
        pp_printf(report, "%s%u", i == IR_BLOCKS ? "" : ",", values->of[i]);
    pp_newline(report);
}

void report_send()
{
    if (!report)
        return;
    const char *const text = pp_formatted_text(report);
    const size_t length = strlen(text);
    if (write(descriptor_from(PROTOCOL_REPORT_VARIABLE), text, length) !=
        static_cast<ssize_t>(length))
        error("mlcc: cannot write the report: %m");
}
