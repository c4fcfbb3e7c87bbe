/* mlcc-retrain models and mlcc-retrain rollback: show the model's history, and go back in it. */
#include "cli/retrain/models.h"

#include "base/error.h"
#include "base/files/file.h"
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void say_waiting(void)
{
    cli_warn("waiting for the lock: another mlcc-retrain is running");
}

struct model_registry model_registry_open(const struct cli *cli, bool locked)
{
    struct model_registry registry;
    if (locked ? !model_registry_lock(cli_settings(cli), say_waiting, &registry)
               : !model_registry_read(cli_settings(cli), &registry))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    for (size_t i = 0; i < registry.problems.count; i++)
        cli_warn("left out: %s", printable(registry.problems.items[i]));
    return registry;
}

static const char *date_of(const struct event_record *event)
{
    char text[32] = "";
    const time_t when = (time_t)event->time;
    struct tm parts;
    if (gmtime_r(&when, &parts))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return string_copy(text);
}

static void print_json(const struct model_registry *registry)
{
    json_t *const models = json_array();
    json_t *const events = json_array();
    for (const struct event_record *it = registry->events; it < registry->events + registry->count;
         it++) {
        json_array_append_new(
            events, json_pack("{ss so so so so}", "time", date_of(it), "outcome",
                              json_text(it->outcome), "model", json_text(it->model), "previous",
                              json_text(it->previous), "reason", json_text(it->note)));
        const char *const path = model_registry_file(registry, it->model);
        if (string_equal(it->outcome, EVENT_PROMOTED))
            json_array_append_new(models,
                                  json_pack("{so ss so sI sb so}", "id", json_text(it->model),
                                            "time", date_of(it), "learner", json_text(it->learner),
                                            "records", (json_int_t)it->records, "current",
                                            string_equal(it->model, registry->current), "path",
                                            json_text(file_is_regular(path) ? path : NULL)));
    }
    json_print(json_pack("{so so so}", "current", json_text(registry->current), "models", models,
                         "events", events));
}

static int run_models(const struct cli *cli)
{
    const struct model_registry registry = model_registry_open(cli, false);
    if (cli_value(cli, "json")) {
        print_json(&registry);
        return EXIT_SUCCESS;
    }
    for (const struct event_record *it = registry.events; it < registry.events + registry.count;
         it++)
        printf("%s  %-11s  %-12.12s  %s\n", date_of(it), printable(it->outcome), it->model,
               it->note ? printable(it->note) : "");
    printf("In force: %.12s\n", registry.current);
    return EXIT_SUCCESS;
}

static int run_rollback(const struct cli *cli)
{
    struct model_registry registry = model_registry_open(cli, true);
    const char *const previous = registry.current;
    if (!model_registry_roll_back(&registry,
                                  cli->operands.count > 0 ? cli->operands.items[0] : NULL))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    if (cli_value(cli, "json"))
        json_print(json_pack("{ss ss}", "current", registry.current, "previous", previous));
    else
        printf("In force: %.12s, in place of %.12s.\n", registry.current, previous);
    return EXIT_SUCCESS;
}

const struct subcommand models_subcommand = {
    .name = "models",
    .stops_at_once = true,
    .summary = "Shows what each retraining did, and which model is in force.",
    .options = {CLI_JSON_OPTION},
    .run = run_models,
};

const struct subcommand rollback_subcommand = {
    .name = "rollback",
    .operands = "[MODEL | bundled]",
    .most_operands = 1,
    .stops_at_once = true,
    .summary = "Goes back to the model before the one in force, or to the one named.",
    .options = {CLI_JSON_OPTION},
    .run = run_rollback,
};
