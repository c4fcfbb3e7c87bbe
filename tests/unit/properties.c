/* Each parser is given seeded random input whose meaning is known, because it was made from it. */
#include "base/arena.h"
#include "base/compiler/command.h"
#include "base/compiler/response_file.h"
#include "base/files/file.h"
#include "base/rng.h"
#include "base/settings.h"
#include "cache/feedback/record_stream.h"
#include "predict/model/model.h"
#include "predict/plan/plan.h"
#include "predict/protocol/plugin_job.h"
#include "tests/unit/tap.h"
#include "train/candidate_sets.h"

#include <string.h>
#include <unistd.h>

enum { ROUNDS = 500 };

static struct hash rng = {1, 0};

static size_t below(size_t limit)
{
    return rng_below(&rng, limit);
}

/* One of the choices between the bars, which may be empty. */
static const char *any_of(const char *choices)
{
    struct strings all = {0};
    for (char *rest = string_copy(choices); rest;)
        strings_add(&all, strsep(&rest, "|"));
    return all.items[below(all.count)];
}

/* Not empty, and rich in the bytes that mean something to a parser. */
static const char *any_name(void)
{
    static const char special[] = " \t\r\n\"'\\#=%:@*,;./";
    char *const name = arena_alloc(10, 1);
    for (size_t i = 0, length = 1 + below(8); i < length; i++)
        name[i] = (char)(below(2) ? special[below(strlen(special))] : (char)(1 + below(255)));
    return name;
}

static const char *as_file(const struct text *contents)
{
    static int fd = -1;
    if (fd >= 0)
        close(fd);
    fd = file_anonymous();
    file_write_descriptor(fd, contents->data, contents->length);
    return string_format("/proc/self/fd/%d", fd);
}

static bool command_is_understood(void)
{
    static const char takers[] = "-I|-D|-include|-MT|-MF|-Xlinker|-L|-isystem|-o|--param";
    struct strings words = {0};
    const char *level = "0";
    size_t sources = 0;
    bool links = true;
    for (size_t left = 1 + below(12); left > 0; left--) {
        const size_t kind = below(5);
        strings_add(&words, any_of((const char *[]){takers, "-O1|-O2|-Os|-O0", "a.c|b.cc", "-c",
                                                    "-g|-Wall|-Wl,-O3|-fPIC|x.o|-lm|-MD"}[kind]));
        if (kind == 0)
            strings_add(&words, any_of("-O3|-c|-E|decoy.c|-o"));
        level = kind == 1 ? words.items[words.count - 1] + 2 : level;
        sources += kind == 2;
        links &= kind != 3;
    }
    struct command command;
    const enum reason reason = command_read(&words, false, &command);
    return reason != REASON_PREPROCESS && command.sources.count == sources &&
           command.links == links && string_equal(command.level, level);
}

static bool response_is_unquoted(void)
{
    struct strings words = {0};
    struct text file = {0};
    for (size_t left = 1 + below(6); left > 0; left--) {
        const char *const word = string_format("-%s", any_name());
        /* Only these are read alike by all compilers. */
        const char *const quote = strchr(word, '\n')     ? "\""
                                  : strpbrk(word, "'\\") ? any_of("|\"")
                                                         : any_of("|'|\"");
        strings_add(&words, word);
        text_add(&file, quote);
        for (const char *at = word; *at; at++)
            text_format(&file, "%s%c",
                        *at == '\\' || *at == *quote || (!*quote && strchr(" \t\r\n\v\f'\"", *at))
                            ? "\\"
                            : "",
                        *at);
        text_format(&file, "%s%s", quote, any_of(" |\n|\r\n|\t "));
    }
    struct strings arguments = {0};
    struct strings read = {0};
    strings_add(&arguments, string_format("@%s", as_file(&file)));
    return response_expand(&arguments, &read) && read.count == words.count &&
           string_equal(strings_join(&read, "-"), strings_join(&words, "-"));
}

static bool settings_are_read(void)
{
    const char *const end = any_of("\n|\r\n|\r");
    const char *effort = NULL;
    struct text file = {0};
    text_add(&file, any_of("|\xEF\xBB\xBF"));
    for (size_t left = 1 + below(3); left > 0; left--) {
        const char *const quote = any_of("|\"|'");
        effort = any_of("quick|standard|thorough");
        text_format(&file, "%s%s%s%s%s=%s%s%s%s%s%s", any_of("|# caf\xE9 = \"|  "), end,
                    any_of("| |\t"), any_of("effort|Effort|EFFORT"), any_of("| |\t"),
                    any_of("| |\xC2\xA0"), quote, below(2) ? effort : string_upper(effort), quote,
                    any_of("| | # effort = none"), left > 1 || below(2) ? end : "");
    }
    struct settings settings = {0};
    settings_add_project(&settings, as_file(&file));
    return settings.problems.count == 0 && settings_is(&settings, SETTING_EFFORT, effort);
}

static struct choices any_decision(void)
{
    return choices_draw((struct hash){below(1000000), 0}, (enum family)below(FAMILY_COUNT),
                        below(2));
}

static bool plan_is_read_back(void)
{
    struct plan plan = {0};
    for (size_t left = 1 + below(5); left > 0; left--)
        *ARENA_PUSH(plan.entries, plan.count) = (struct decision){
            .unit = string_format("%zu%s", left, any_name()),
            .function = any_of("f|*|n::A::operator==(int) const|operator\"\" _x(char)|g<1, 2>(int)|"
                               "f()::{lambda()#1}::operator()() const|A::operator%=(int)"),
            .choices = any_decision(),
            .tuned_for = below(2) ? "0123abcd" : NULL};
    for (struct decision *it = plan.entries; it < plan.entries + plan.count; it++) {
        it->tuned_for = it->tuned_for && decision_is_for_any_function(it) ? "" : it->tuned_for;
        it->sketch = it->tuned_for && below(2) ? "0123456789abcdef" : NULL;
        it->percent = it->tuned_for ? (unsigned)below(101) : 0;
    }
    const struct text text = plan_format(&plan);
    struct plan read;
    bool same = plan_parse(&text, "plan", &read) && read.count == plan.count;
    for (size_t i = 0; same && i < plan.count; i++)
        same = string_equal(read.entries[i].unit, plan.entries[i].unit) &&
               string_equal(read.entries[i].function, plan.entries[i].function) &&
               !read.entries[i].tuned_for == !plan.entries[i].tuned_for &&
               string_equal(read.entries[i].sketch, plan.entries[i].sketch) &&
               read.entries[i].percent == plan.entries[i].percent &&
               choices_distance(&read.entries[i].choices, &plan.entries[i].choices) == 0;
    return same;
}

/* Changes one byte, or cuts the text short. Returns where. */
static size_t spoil(struct text *text)
{
    const size_t at = below(text->length);
    if (below(2))
        text->data[at] = (char)(text->data[at] ^ (char)(1 + below(255)));
    else
        text->data[text->length = at] = '\0';
    return at;
}

static bool model_is_read_or_refused(void)
{
    const struct tuned_override tuned_override = {.key = below(1000), .note = any_name()};
    struct text file = model_encode(
        &(const struct model){.tuned_overrides = tuned_overrides_make(&tuned_override, 1)});
    struct model model;
    struct hash id;
    struct tuned_override found;
    if (!model_decode(&file, "model", &model, &id) ||
        !tuned_overrides_find(&model.tuned_overrides, tuned_override.key, &found) ||
        !string_equal(found.note, tuned_override.note))
        return false;
    spoil(&file);
    return !model_decode(&file, "model", &model, &id);
}

static void note_program(const struct record *record, const char *bytes, size_t length, void *seen)
{
    (void)bytes, (void)length;
    strings_add(seen, record->run.program);
}

static bool bundle_loses_only_what_is_damaged(void)
{
    enum { RECORDS = 5 };
    struct text bundle = {0};
    struct strings expected = {0};
    struct strings programs = {0};
    size_t starts[RECORDS + 1] = {0};
    for (size_t i = 0; i < RECORDS; i++) {
        strings_add(&programs, below(4) ? any_name() : "\nend\tmlcc-feedback\t1");
        record_write(
            &(const struct record){RECORD_RUN, .run = {.id = "", .program = programs.items[i]}},
            &bundle);
        starts[i + 1] = bundle.length;
    }
    const size_t at = spoil(&bundle);
    for (size_t i = 0; i < RECORDS; i++)
        if (starts[i + 1] <= at || (starts[i] > at && bundle.length > at))
            strings_add(&expected, programs.items[i]);
    struct strings seen = {0};
    record_scan(&bundle, "bundle", note_program, &seen, &(struct strings){0});
    return seen.count == expected.count &&
           string_equal(strings_join(&seen, "-"), strings_join(&expected, "-"));
}

static bool report_keeps_its_whole_lines(void)
{
    const char *const unit = any_name();
    struct text text = {0};
    text_add(&text, "unit\t");
    text_add_escaped(&text, unit, "");
    text_add(&text, "\n");
    const size_t count = 1 + below(5);
    for (size_t i = 0; i < count; i++)
        text_format(&text, "function\tf%zu\tf%zu.part.0\t-fweb\t\t1,2\t\n", i, i);
    text_append(&text, "function\tcut\tshort\t-fw", below(24));
    const struct plugin_report report = plugin_report_parse(text.data);
    bool same = report.units == 1 && report.count >= count;
    for (size_t i = 0; same && i < count; i++)
        same = string_equal(report.entries[i].unit, unit) &&
               string_equal(report.entries[i].name, string_format("f%zu", i)) &&
               string_equal(choices_to_string(report.entries[i].applied), "-fweb") &&
               string_equal(report.entries[i].features, "1,2");
    return same;
}

static void check_always(const char *claim, bool (*property)(void))
{
    size_t round = 0;
    while (round < ROUNDS && property())
        round++;
    check(claim, round == ROUNDS);
    if (round < ROUNDS)
        printf("# in round %zu\n", round);
}

int main(void)
{
    check_always("no option's value is taken for a source, a level or a mode",
                 command_is_understood);
    check_always("any words survive quoting in a response file", response_is_unquoted);
    check_always("the last line for a setting wins, however it is written", settings_are_read);
    check_always("a plan is read back as it was written", plan_is_read_back);
    check_always("a model is read back, and refused after any damage", model_is_read_or_refused);
    check_always("a bundle loses only its damaged record", bundle_loses_only_what_is_damaged);
    check_always("a report that is cut short keeps its whole lines", report_keeps_its_whole_lines);
    return finish();
}
