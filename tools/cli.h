/* What all subcommands share: one table for parsing and help, and the way to fail. */
#ifndef MLCC_TOOLS_CLI_H
#define MLCC_TOOLS_CLI_H

#include "base/project.h"
#include "tools/output.h"

enum { EXIT_USAGE = 2, MOST_OPTIONS = 16 };

struct cli_option {
    const char *name;
    const char *value; /* its name in the help, or NULL for a switch */
    const char *summary;
};

struct cli;

struct subcommand {
    const char *name;
    const char *operands; /* for the help */
    size_t least_operands, most_operands;
    bool takes_command; /* options end at its first operand */
    bool stops_at_once; /* on a signal: it starts no process, and leaves nothing half done */
    const char *summary;
    struct cli_option options[MOST_OPTIONS];
    char short_for_first; /* a letter that stands for the first option, which has a value; or 0 */
    /* Returns the help for an option whose summary is NULL, because it is made from a table. */
    const char *(*describe_option)(const char *name);
    int (*run)(const struct cli *cli);
};

#define CLI_JSON_OPTION                                                                            \
    {                                                                                              \
        "json", NULL, "print JSON"                                                                 \
    }

struct cli {
    const struct subcommand *subcommand;
    struct strings operands;
    struct strings values[MOST_OPTIONS]; /* every value given for each option */
    struct project project;              /* that of the current folder */
};

/* Parses the arguments after the subcommand's name, and runs it. `program` starts its messages. */
int cli_run(const char *program, const struct subcommand *subcommand, int argc, char **argv);
void cli_print_help(const char *program, const struct subcommand *subcommand);
/* `list` ends with NULL. The completions and the man pages read what these two print. */
void cli_print_list(const struct subcommand *const *list);
/* Fails with a message if there is no such subcommand. */
const struct subcommand *cli_find(const char *program, const struct subcommand *const *list,
                                  const char *name);

const struct strings *cli_values(const struct cli *cli, const char *option);
/* The last value given, "" for a switch, or NULL. */
const char *cli_value(const struct cli *cli, const char *option);
/* These two fail with a message on a malformed value. A duration is like 90s, 5m or 2h. */
uint64_t cli_count(const struct cli *cli, const char *option, uint64_t least, uint64_t fallback);
double cli_seconds(const struct cli *cli, const char *option, double fallback);

/* The settings, for a subcommand that cannot work if they have a mistake. */
const struct settings *cli_settings(const struct cli *cli);

void cli_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void cli_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
