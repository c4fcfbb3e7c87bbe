#include "cli/cli.h"

#include "base/files/path.h"
#include "base/process/signals.h"
#include "cache/compile_log.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *program_name = "mlcc";

__attribute__((format(printf, 1, 0))) static void print_message(const char *format,
                                                                va_list arguments)
{
    char *message;
    if (vasprintf(&message, format, arguments) < 0)
        return;
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", program_name, printable_lines(message));
    free(message);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void cli_fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    if (signals_interrupted())
        signals_die(signals_interrupted());
    exit(status);
}

void cli_print_help(const char *program, const struct subcommand *subcommand)
{
    printf("usage: %s %s%s%s%s\n\n%s\n", program, subcommand->name,
           subcommand->options[0].name ? " [OPTIONS]" : "", subcommand->operands ? " " : "",
           subcommand->operands ? subcommand->operands : "", subcommand->summary);
    for (size_t i = 0; i < MOST_OPTIONS && subcommand->options[i].name; i++) {
        const struct cli_option *const option = &subcommand->options[i];
        printf("%s  --%-17s  %s\n", i == 0 ? "\n" : "",
               string_format("%s %s", option->name, option->value ? option->value : ""),
               option->summary ? option->summary : subcommand->describe_option(option->name));
    }
}

void cli_print_list(const struct subcommand *const *list)
{
    for (; *list; list++)
        printf("  %-9s %s\n", (*list)->name, (*list)->summary);
}

const struct subcommand *cli_find(const char *program, const struct subcommand *const *list,
                                  const char *name)
{
    program_name = program;
    struct strings names = {0};
    for (; *list; list++) {
        if (string_equal((*list)->name, name))
            return *list;
        strings_add(&names, (*list)->name);
    }
    cli_fail(EXIT_USAGE, "there is no subcommand '%s'; there are: %s", printable(name),
             strings_join(&names, ", "));
}

static void parse(struct cli *cli, int argc, char **argv)
{
    enum { FIRST_OPTION = 256 };
    const struct subcommand *const subcommand = cli->subcommand;
    const char *const hint = string_format("see '%s %s --help'", program_name, subcommand->name);
    struct option table[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; i < MOST_OPTIONS && subcommand->options[i].name; i++)
        table[i + 1] = (struct option){
            subcommand->options[i].name,
            subcommand->options[i].value ? required_argument : no_argument, NULL, FIRST_OPTION + i};
    opterr = 0;
    const char letters[] = {'+', ':', 'h', subcommand->short_for_first, ':', '\0'};
    for (int found; (found = getopt_long(argc, argv, letters + !subcommand->takes_command, table,
                                         NULL)) != -1;) {
        if (found == subcommand->short_for_first)
            found = FIRST_OPTION;
        if (found == 'h') {
            cli_print_help(program_name, subcommand);
            exit(0);
        }
        if (found < FIRST_OPTION)
            cli_fail(EXIT_USAGE, "%s '%s'; %s",
                     found == ':' ? "a value must follow" : "unknown option",
                     printable(argv[optind - 1]), hint);
        strings_add(&cli->values[found - FIRST_OPTION], optarg ? optarg : "");
    }
    for (int i = optind; i < argc; i++)
        strings_add(&cli->operands, argv[i]);
    if (cli->operands.count < subcommand->least_operands)
        cli_fail(EXIT_USAGE, "%s needs %s; %s", subcommand->name, subcommand->operands, hint);
    if (cli->operands.count > subcommand->most_operands)
        cli_fail(EXIT_USAGE, "unexpected argument '%s'; %s",
                 printable(cli->operands.items[subcommand->most_operands]), hint);
}

int cli_run(const char *program, const struct subcommand *subcommand, int argc, char **argv)
{
    struct cli cli = {.subcommand = subcommand};
    program_name = program;
    parse(&cli, argc, argv);
    if (!subcommand->stops_at_once)
        signals_take();
    struct settings general;
    settings_load(&general);
    const char *const current = path_resolve(".");
    project_find(current ? current : "/", &general, &cli.project);

    const int status = subcommand->run(&cli);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        cli_fail(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    if (signals_interrupted())
        signals_die(signals_interrupted());
    return status;
}

const struct strings *cli_values(const struct cli *cli, const char *option)
{
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        if (string_equal(cli->subcommand->options[i].name, option))
            return &cli->values[i];
    abort(); /* a subcommand asked for an option that it does not declare */
}

const char *cli_value(const struct cli *cli, const char *option)
{
    const struct strings *const values = cli_values(cli, option);
    return values->count > 0 ? values->items[values->count - 1] : NULL;
}

uint64_t cli_count(const struct cli *cli, const char *option, uint64_t least, uint64_t fallback)
{
    const char *const value = cli_value(cli, option);
    uint64_t count = fallback;
    if (value && (!string_to_number(value, &count) || count < least))
        cli_fail(EXIT_USAGE, "--%s takes a whole number from %ju up, not '%s'", option,
                 (uintmax_t)least, printable(value));
    return count;
}

double cli_seconds(const struct cli *cli, const char *option, double fallback)
{
    const char *const value = cli_value(cli, option);
    if (!value)
        return fallback;
    char *suffix;
    const double amount = strtod(value, &suffix);
    if (!isdigit((unsigned char)*value) || amount <= 0 ||
        (*suffix && !string_matches(suffix, "s m h")))
        cli_fail(EXIT_USAGE, "--%s takes a duration such as 90s, 5m or 2h, not '%s'", option,
                 printable(value));
    return amount * (*suffix == 'h' ? 3600 : 1) * (*suffix == 'm' ? 60 : 1);
}

const struct settings *cli_settings(const struct cli *cli)
{
    const struct settings *const settings = &cli->project.settings;
    if (settings->problems.count > 0)
        cli_fail(EXIT_FAILURE, "%s", printable(settings->problems.items[0]));
    return settings;
}

/* Nothing in a plain Makefile's build folder says where its sources are, but its compiles do. */
static void find_project_of_latest_compile(const char *directory, const struct settings *general,
                                           struct project *project)
{
    struct compile_entry *entries;
    for (size_t i = compile_log_read(general, &entries); i-- > 0;) {
        if (!string_equal(entries[i].directory, directory) ||
            path_is_within(entries[i].source, directory))
            continue;
        struct project of_source;
        project_find(path_directory(entries[i].source), general, &of_source);
        if (of_source.plan_path)
            *project = of_source;
        return;
    }
}

struct project cli_project_of_build(const struct cli *cli)
{
    cli_settings(cli);
    const char *const current = path_resolve(".");
    struct settings general;
    struct project project = cli->project;
    settings_load(&general);
    if (current)
        project_find_for_build(current, &general, &project);
    if (current && !project.plan_path && !settings_get(&project.settings, SETTING_PLAN))
        find_project_of_latest_compile(current, &general, &project);
    return project;
}
