/* What all subcommands share. A subcommand describes itself in a `struct subcommand`, from which
 * this module parses its arguments and prints its help. */
#ifndef MLCC_CLI_CLI_H
#define MLCC_CLI_CLI_H

#include "base/project.h"
#include "cli/output.h"

enum { EXIT_USAGE = 2, MOST_OPTIONS = 24 };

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
    bool takes_command; /* options end at the first operand, which starts a command to run */
    bool stops_at_once; /* a signal may simply kill it: it has no children, and no cleanup to do */
    const char *summary;
    struct cli_option options[MOST_OPTIONS];
    char short_for_first; /* a letter that stands for the first option, which has a value; or 0 */
    /* Returns the help for an option whose summary is NULL, because it is made from a table. */
    const char *(*describe_option)(const char *name);
    int (*run)(const struct cli *cli);
};

/* clang-format off */
#define CLI_JSON_OPTION {"json", NULL, "print JSON"}
/* clang-format on */

/* A parsed command line. */
struct cli {
    const struct subcommand *subcommand;
    struct strings operands;
    struct strings values[MOST_OPTIONS]; /* every value given for each option */
    struct project project;              /* that of the current folder */
};

/* Parses the arguments, of which `argv[0]` is the subcommand's name, runs the subcommand and
 * returns its exit status. `program` is the prefix for messages. Exits on a usage error or
 * --help. */
int cli_run(const char *program, const struct subcommand *subcommand, int argc, char **argv);

/* These print one subcommand's help, and a line for each subcommand in `list`, which ends with
 * NULL. The shell completions and the man pages are made by parsing this output. */
void cli_print_help(const char *program, const struct subcommand *subcommand);
void cli_print_list(const struct subcommand *const *list);
/* Returns the subcommand of this name in `list`, or exits with a usage error. */
const struct subcommand *cli_find(const char *program, const struct subcommand *const *list,
                                  const char *name);

/* Returns every value given for an option, in order. The subcommand must declare the option. */
const struct strings *cli_values(const struct cli *cli, const char *option);
/* Returns the option's last value, "" for a switch that is given, or NULL if it is absent. */
const char *cli_value(const struct cli *cli, const char *option);
/* These return an option's value, or `fallback` if it is absent, and exit with a usage error if it
 * is malformed. A count must be at least `least`. A duration is like 90s, 5m or 2h. */
uint64_t cli_count(const struct cli *cli, const char *option, uint64_t least, uint64_t fallback);
double cli_seconds(const struct cli *cli, const char *option, double fallback);

/* Returns the settings, or exits with a message if they have a mistake. */
const struct settings *cli_settings(const struct cli *cli);

/* The current folder's project, or for a build folder that of its sources. Exits like
 * cli_settings(). */
struct project cli_project_of_build(const struct cli *cli);

/* These print "PROGRAM: message" on stderr. cli_fail() then exits with `status`, or dies of the
 * signal that interrupted the subcommand. */
void cli_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void cli_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
