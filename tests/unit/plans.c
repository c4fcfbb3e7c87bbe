/* Tuned plans as people edit them, and the checkpoint that a tune resumes from. */
#include "base/arena.h"
#include "base/files/file.h"
#include "measure/checkpoint.h"
#include "predict/plan/plan.h"
#include "predict/plan/plan_update.h"
#include "tests/unit/tap.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char hash[] = "0123456789abcdef";

static struct text tuned_plan(void)
{
    struct decision entries[] = {
        {.unit = "odd: #1.c", .function = "f", .tuned_for = hash},
        {.unit = "odd: #1.c", .scope = SCOPE_FILE, .tuned_for = ""},
        {.unit = "*", .function = "*"},
    };
    choices_parse(SCOPE_FUNCTION, "-funroll-loops -ftracer", &entries[0].choices);
    choices_parse(SCOPE_FILE, "-flto", &entries[1].choices);
    struct plan plan = {
        .configurations = strings_split("-O2 -fPIC", ","), .entries = entries, .count = 3};
    return plan_format(&plan);
}

/* The tuned plan with one piece of text replaced. */
static struct plan edited(const char *old, const char *new)
{
    const char *const before = tuned_plan().data;
    const char *const at = strstr(before, old);
    struct text after = {0};
    struct plan plan = {0};
    if (at)
        text_format(&after, "%.*s%s%s", (int)(at - before), before, new, at + strlen(old));
    plan_parse(&after, "plan", &plan);
    return plan;
}

static const char *decided(struct plan plan, const char *function_hash)
{
    const struct decision *const entry = plan_find(&plan, "odd: #1.c", "f");
    if (!entry)
        return "nothing";
    return decision_is_stale(entry, function_hash) ? "stale" : choices_to_string(&entry->choices);
}

/* Whether merging a plan with one tuned line, for b.c:f, into `old` gives `expected`. */
static bool merges(const char *old, const char *expected)
{
    struct decision entries[] = {{.unit = "b.c", .function = "f", .tuned_for = hash},
                                 {.unit = "removed.c", .function = "meanwhile"}};
    choices_parse(SCOPE_FUNCTION, "-fweb", &entries[0].choices);
    struct text line = {0};
    plan_format_line(&entries[0], &line);
    struct plan plan = {.compiler = "new", .entries = entries, .count = COUNT_OF(entries)};
    struct text text = {0};
    text_add(&text, old);
    const char *const mark = strstr(expected, "TUNED");
    return string_equal(plan_merge(&text, &plan).data,
                        string_format("%.*s%s%s", (int)(mark - expected), expected, line.data,
                                      mark + strlen("TUNED")));
}

/* A tuned line for a function f in the file. */
static const char *tuned_line(const char *file)
{
    struct decision entry = {.unit = file, .function = "f", .tuned_for = hash};
    choices_parse(SCOPE_FUNCTION, "-ftracer", &entry.choices);
    struct text line = {0};
    plan_format_line(&entry, &line);
    return line.data;
}

static void check_merging(void)
{
    check("a tune keeps the user's comments, pins, spacing and mistakes where they are",
          merges("# licence\nVersion=1\n\nz.c:g=none  # why\n# a.c:f = -fweb\noops\n# the end",
                 "# licence\nversion = 2\ncompiler = new\n\nz.c:g=none  # why\n# a.c:f = -fweb\n"
                 "oops\n# the end\nTUNED\n"));
    check("it replaces its own lines in place, and keeps their comments",
          merges(string_format("version = 1\ncompiler = old # ours\n*:* = -Os\n%s # gone\n"
                               "# hot\n%s # very\nz.c:g = none\n",
                               tuned_line("a.c"), tuned_line("b.c")),
                 "version = 2\ncompiler = new\n# ours\n*:* = -Os\n# gone\n# hot\nTUNED # very\n"
                 "z.c:g = none\n"));
    check("a new line does not part a comment from the line below it",
          merges(string_format("version = 1\n*:* = none\n# about c\n%s\n", tuned_line("c.c")),
                 "version = 2\ncompiler = new\n*:* = none\nTUNED\n# about c\n"));
    check("the catch-all of a tune of version 1 goes, and one in a later plan is the user's",
          merges("version = 1\noptions = -O2\n*:* = none\n",
                 "version = 2\ncompiler = new\nTUNED\n") &&
              merges("version = 2\noptions = -O2\n*:* = none\n",
                     "version = 2\ncompiler = new\n*:* = none\nTUNED\n"));
    check("Windows line ends stay",
          merges("*:* = none\r\n", "*:* = none\r\nversion = 2\r\ncompiler = new\r\nTUNED\r\n"));
}

/* Whether the one line gives exactly these flags to the function. */
static bool reads_as(const char *line, const char *function, const char *flags)
{
    struct text text = {0};
    struct plan plan;
    text_add(&text, line);
    return plan_parse(&text, "plan", &plan) && plan.count == 1 &&
           string_equal(plan.entries->function, function) &&
           string_equal(choices_to_string(&plan.entries->choices), flags);
}

static void check_operator_names(void)
{
    check("a C name or a path may end in 'operator'",
          reads_as("q.c:parse_operator=-fweb", "parse_operator", "-fweb") &&
              reads_as("q.c:operator=-fweb", "operator", "-fweb") &&
              reads_as("q.c:operator=none", "operator", "") &&
              reads_as("q.c:operator= -falign-loops=32", "operator", "-falign-loops=32") &&
              reads_as("operator/*:f=-fweb", "f", "-fweb"));
    check("a C++ operator needs no space before the '='",
          reads_as("q.cc:A::operator+=-fweb", "A::operator+", "-fweb") &&
              reads_as("q.cc:A::operator+==-fweb", "A::operator+=", "-fweb") &&
              reads_as("q.cc:operator===none", "operator==", "") &&
              reads_as("q.cc:A::operator= = -fweb", "A::operator=", "-fweb") &&
              reads_as("q.cc:A::operator<=>(A)=-falign-loops=32", "A::operator<=>(A)",
                       "-falign-loops=32"));
}

static bool checkpoint_survives_a_torn_end(void)
{
    char path[] = "/tmp/mlcc-checkpoint-XXXXXX";
    close(mkstemp(path));
    struct checkpoint checkpoint;
    struct unpacker answer;
    const struct hash question = {1, 2};
    bool sound = true;
    checkpoint_open(path, 0, &checkpoint);
    for (uint64_t i = 1; i <= 3; i++) {
        struct text text = {0};
        pack_number(&text, i, 8);
        sound &= checkpoint_store(&checkpoint, question, &text, &answer);
    }
    sound &= truncate(path, (off_t)file_size(path) - 5) == 0;
    checkpoint_open(path, 0, &checkpoint);
    sound &= checkpoint_store(&checkpoint, (struct hash){3, 4}, &(const struct text){0}, &answer);
    checkpoint_open(path, 0, &checkpoint);
    for (uint64_t i = 1; i <= 2; i++)
        sound &=
            checkpoint_lookup(&checkpoint, question, &answer) && unpack_number(&answer, 8) == i;
    sound &= !checkpoint_lookup(&checkpoint, question, &answer) &&
             checkpoint_lookup(&checkpoint, (struct hash){3, 4}, &answer);
    unlink(path);
    return sound && checkpoint.spent > 0;
}

int main(void)
{
    struct plan plan = edited("version", "version");
    check("a plan reads back and is written the same",
          string_equal(plan_format(&plan).data, tuned_plan().data));
    check("a tuned line holds for the code that it was tuned for",
          string_equal(decided(plan, hash), "-funroll-loops -ftracer"));
    check("and is stale for other code", string_equal(decided(plan, "ffffffffff"), "stale"));
    check("changing its flags makes it a pin",
          string_equal(decided(edited(" -ftracer", ""), "ffffffffff"), "-funroll-loops"));
    check("so does cutting off its stamp",
          string_equal(decided(edited("-ftracer @", "-ftracer #"), "ffffffffff"),
                       "-funroll-loops -ftracer"));
    check("reordering them does not",
          string_equal(
              decided(edited("-funroll-loops -ftracer", "-ftracer -funroll-loops"), "ffffffffff"),
              "stale"));
    check("a pin beats a tuned line, even a less specific one",
          string_equal(decided(edited("version", "*:f = -fweb\nversion"), hash), "-fweb"));
    check("a file has its tuned line", plan_find_file(&plan, "odd: #1.c")->choices.of[KNOB_LTO]);
    plan = edited("version", "odd%3A%20%231.c:* = none\nversion");
    check("unless all its functions are excluded",
          choices_is_empty(&plan_find_file(&plan, "odd: #1.c")->choices));
    check_merging();
    check_operator_names();
    check("a checkpoint gives each result once, in order, and survives a torn end",
          checkpoint_survives_a_torn_end());
    return finish();
}
