#include "predict/protocol/plugin_job.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/trial_protocol.h"
#include "predict/protocol/plugin_protocol.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { JOB_SLOT, REPORT_SLOT, ASK_SLOT };

const char *plugin_built_path(const struct settings *settings, const struct identity *identity)
{
    const char *const of_user = getenv(TRIAL_STATE_VARIABLE);
    const char *const state = of_user ? of_user : settings_state_directory(settings);
    return state ? string_format("%s/plugins/" MLCC_VERSION "/%s/" PROTOCOL_PLUGIN_FILE, state,
                                 identity_name(identity))
                 : NULL;
}

const char *plugin_path(const struct settings *settings, const struct identity *identity)
{
    const char *const setting = settings_get(settings, SETTING_PLUGIN);
    if (setting)
        return string_equal(setting, "none") ? NULL : setting;
    const char *const built = plugin_built_path(settings, identity);
    if (built && file_is_regular(built))
        return built;
    return layout_path(
        string_format(LAYOUT_PLUGINS "/%s/" PROTOCOL_PLUGIN_FILE, identity_name(identity)));
}

bool plugin_check(const struct compiler *compiler, enum family family, const char *path)
{
    if (!file_is_regular(path))
        return error_set("there is no plugin at '%s'", path);
    struct child child = compiler_scratch_run(compiler);
    child.time_limit = 60;
    const bool attached =
        plugin_attach(&child, path, &(const struct plugin_job){.family = family, .observe = true});
    const struct strings rest = strings_split("-w -O2 -S -x c /dev/null -o -", " ");
    strings_extend(&child.arguments, &rest);
    const bool ran = attached && child_run(&child);
    const struct plugin_report report = plugin_detach(&child);
    if (!ran)
        return error_set("the plugin '%s' does not load: %s", path, error_last());
    return report.units > 0 || error_set("the plugin '%s' loads but does not answer", path);
}

void plugin_job_decision(struct text *lines, const struct decision *decision, bool linked)
{
    const char *const options = choices_to_string(&decision->choices);
    if (decision->scope == SCOPE_FUNCTION)
        text_format(lines, "function\t%s\t%s%s\n", decision->function,
                    linked ? PROTOCOL_LINKED : "", options);
    else
        text_format(lines, "file\t%s\n", options);
}

void plugin_job_exact(struct text *lines, bool with_lto)
{
    text_format(lines, "exact\t%s\n", with_lto ? "program" : "unit");
}

void plugin_job_opaque_math(struct text *lines, const char *plain)
{
    text_format(lines, "opaque\tmath%s%s\n", plain ? "\t" : "", plain ? plain : "");
}

void plugin_job_compare_math(struct text *lines)
{
    text_add(lines, "compare\tmath\n");
}

void plugin_job_pragma(struct text *lines)
{
    text_add(lines, "pragma\toptimize\n");
}

void plugin_job_no_secrets(struct text *lines)
{
    text_add(lines, "secrets\tnone\n");
}

void plugin_job_inlining(struct text *lines, const struct choices *choices)
{
    text_format(lines, "inlining\t%s\n", choices_to_string(choices));
}

void plugin_job_cold(struct text *lines, const char *function)
{
    text_format(lines, "cold\t%s\n", function);
}

void plugin_job_hot(struct text *lines, const char *function, const struct choices *choices)
{
    text_format(lines, "hot\t%s\t%s%s\n", function, choices ? PROTOCOL_LINKED : "",
                choices ? choices_to_string(choices) : "");
}

void plugin_job_counts(struct text *lines, const char *stem, struct hash contents,
                       bool only_branches)
{
    text_add(lines, only_branches ? "carry\t" : "counts\t");
    text_add_escaped(lines, stem, "");
    text_format(lines, "\t%s\n", hash_to_string(contents));
}

void plugin_job_generate(struct text *lines, const char *path)
{
    text_add(lines, "generate\t");
    text_add_escaped(lines, path, "");
    text_add(lines, "\n");
}

void plugin_job_profile(struct text *lines, const char *path, struct hash contents,
                        const char *unit)
{
    text_add(lines, "profile\t");
    text_add_escaped(lines, path, "");
    text_format(lines, "\t%s\t", hash_to_string(contents));
    text_add_escaped(lines, unit, "");
    text_add(lines, "\n");
}

void plugin_job_exclude(struct text *lines, const char *kind, const char *value)
{
    text_format(lines, "exclude\t%s\t", kind);
    text_add_escaped(lines, value, "");
    text_add(lines, "\n");
}

void plugin_job_add_unit(struct plugin_job *job, const char *source, const struct text *lines)
{
    text_add(&job->body, "unit\t");
    text_add_escaped(&job->body, source, "");
    text_add(&job->body, "\n");
    text_append(&job->body, lines->data, lines->length);
    hash_add_bytes(&job->tag, lines->data, lines->length);
    job->needs_locations |=
        lines->data && (strstr(lines->data, "exclude\t" PROTOCOL_EXCLUDE_FILE) ||
                        string_matches(lines->data, "generate\t* counts\t* carry\t*"));
}

void plugin_job_ask(struct plugin_job *job, size_t number, struct hash inputs)
{
    text_format(&job->body, "ask\t%zu\n", number);
    hash_add(&job->tag, inputs);
    job->asks = true;
}

static bool open_socket(struct child *child)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_from_errno("create", "the plugin's socket");
    child->watched = ends[0];
    child->shared[ASK_SLOT] = file_move_high(ends[1]);
    strings_add(&child->environment,
                string_format(PROTOCOL_ASK_VARIABLE "=%d", child->shared[ASK_SLOT]));
    return child->shared[ASK_SLOT] >= 0;
}

bool plugin_attach(struct child *child, const char *path, const struct plugin_job *job)
{
    struct hash hash = job->tag;
    hash_add_string(&hash, MLCC_VERSION);
    hash_add_number(&hash, job->relaxed);
    const char *const tag = hash_to_string(hash);
    struct text text = {0};
    text_format(&text, "job\t%s\n%s%s%s%s%s%s", tag, job->observe ? "observe\n" : "",
                job->lto ? "lto\n" : "", job->trace ? "trace\n" : "",
                job->relaxed ? "relaxed\n" : "", job->graphs ? "graphs\n" : "",
                job->survey ? "survey\n" : "");
    text_append(&text, job->body.data, job->body.length);
    text_append(&text, job->hot_lines.data, job->hot_lines.length);
    const int job_fd = child->shared[JOB_SLOT] = file_anonymous();
    const int report_fd = child->shared[REPORT_SLOT] = file_anonymous();
    if (job_fd < 0 || report_fd < 0 || (job->asks && !open_socket(child)))
        return false;
    /* Several compilers may report at once. */
    fcntl(report_fd, F_SETFL, O_APPEND);
    strings_add(&child->environment, string_format(PROTOCOL_JOB_VARIABLE "=%d", job_fd));
    strings_add(&child->environment, string_format(PROTOCOL_REPORT_VARIABLE "=%d", report_fd));
    const bool clang = job->family == FAMILY_CLANG;
    strings_add(&child->arguments, string_format("-f%splugin=%s", clang ? "pass-" : "", path));
    strings_add(
        &child->arguments,
        string_format("%s%s", clang ? PROTOCOL_CLANG_TAG_OPTION : PROTOCOL_GCC_TAG_OPTION, tag));
    if (clang) /* a crash of ours leaves no files behind */
        strings_add(&child->arguments, "-fno-crash-diagnostics");
    /* Asking for the remarks of any pass, even one that does not exist, makes Clang keep source
     * locations in its IR without writing debug information. */
    if (clang && job->needs_locations)
        strings_add(&child->arguments, "-Rpass=mlcc-locations");
    return file_write_descriptor(job_fd, text.data, text.length) ||
           error_from_errno("write", "the plugin's job");
}

static char *next_field(char **line)
{
    return *line ? strsep(line, "\t") : string_copy("");
}

static const struct choices *read_applied(const char *options)
{
    struct choices choices;
    return choices_read(SCOPE_FUNCTION, &options, &choices) == CHOICES_OK ? choices_copy(&choices)
                                                                          : NULL;
}

static struct rounding_hazards read_hazards(char **line)
{
    const char *const within_unit = next_field(line);
    const char *const with_lto = next_field(line);
    return (struct rounding_hazards){*within_unit ? within_unit : NULL,
                                     *with_lto ? with_lto : NULL};
}

struct plugin_report plugin_report_parse(char *text)
{
    struct plugin_report report = {0};
    const char *unit = "";
    for (char *rest = text; rest;) {
        char *line = strsep(&rest, "\n");
        const char *const kind = next_field(&line);
        if (string_equal(kind, "unit")) {
            unit = string_unescape(next_field(&line));
            report.units++;
        } else if (string_equal(kind, "frame") && report.count > 0) {
            string_to_number(next_field(&line), &report.entries[report.count - 1].frame_size);
        } else if (string_equal(kind, "excluded")) {
            report.excluded_code = next_field(&line);
        } else if (string_equal(kind, "withheld")) {
            strings_add(&report.withheld_units, unit);
            strings_add(&report.withheld_reasons, next_field(&line));
        } else if (string_equal(kind, "failed")) {
            report.inlining_failed = next_field(&line);
        } else if (line && string_matches(kind, "math counted graph covered branches")) {
            *ARENA_PUSH(report.profile_entries, report.profile_entry_count) =
                (struct plugin_profile_entry){unit, kind, line};
        } else if (string_equal(kind, "rounding")) {
            report.rounding = (struct rounding_report){true, .as_written = read_hazards(&line)};
            report.rounding.with_opaque_math = read_hazards(&line);
        } else if (string_equal(kind, "function") || string_equal(kind, "defined")) {
            struct plugin_entry *const entry = ARENA_PUSH(report.entries, report.count);
            entry->compiled = string_equal(kind, "function");
            entry->unit = unit;
            entry->name = next_field(&line);
            entry->symbol = next_field(&line);
            entry->applied = read_applied(next_field(&line));
            entry->note = next_field(&line);
            entry->features = next_field(&line);
            entry->trace = next_field(&line);
        }
    }
    return report;
}

struct plugin_report plugin_detach(struct child *child)
{
    struct text text = {0};
    if (child->shared[REPORT_SLOT] > 0)
        file_read_descriptor(child->shared[REPORT_SLOT], &text);
    if (child->watched > 0)
        close(child->watched);
    child->watched = 0;
    for (int slot = JOB_SLOT; slot <= ASK_SLOT; slot++) {
        if (child->shared[slot] > 0)
            close(child->shared[slot]);
        child->shared[slot] = 0;
    }
    return plugin_report_parse(text_string(&text));
}
