#include "ccwrap/decide/answers.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/process/crash_guard.h"
#include "ccwrap/decide/decide.h"

#include <search.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct answer {
    const char *name, *options;
};

struct conversation {
    struct call *call;
    int socket;
    struct text question; /* as much as has arrived */
    void **known;         /* for each unit, its answers so far, as a tree for tsearch() */
    bool failed;
};

static int compare_answers(const void *left, const void *right)
{
    return strcmp(((const struct answer *)left)->name, ((const struct answer *)right)->name);
}

static void remember(void **known, const char *name, const char *options)
{
    struct answer *const answer = arena_alloc(1, sizeof *answer);
    *answer = (struct answer){name, options};
    tsearch(answer, known, compare_answers);
}

static void remember_job(void **known, const struct unit_job *job)
{
    const struct strings lines = strings_split(job->answers.data ? job->answers.data : "", "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *options = string_copy(lines.items[i]);
        const char *const name = strsep(&options, "\t");
        remember(known, name, options ? options : "");
    }
}

/* `rest` is what follows the name in the question. Returns NULL if the function cannot be decided.
 */
static const char *decide(struct call *call, struct unit *unit, const char *name, char *rest)
{
    /* A job is cached with no answers if a compiler cache had the object, so that nobody asked. */
    if (unit->result.cache_hit) {
        unit->result = (struct unit_result){0};
        if (unit_decide(call, &unit->setup, &unit->analysis) != REASON_NONE)
            return NULL;
    }
    const char *const ir_features = strsep(&rest, "\t");
    const struct function_record *const function =
        unit_decide_function(call, &unit->setup, &unit->analysis, name,
                             ir_features ? ir_features : "", string_equal(rest, "1"));
    if (!function)
        return NULL;
    const char *const options = function->choices ? choices_to_string(function->choices) : "";
    text_format(&unit->job.answers, "%s\t%s\n", name, options);
    return options;
}

/* A function's clones have its name, and so share the answer for the first of them. */
static void answer_question(void *context)
{
    struct conversation *const conversation = context;
    struct call *const call = conversation->call;
    char *rest = string_slice(conversation->question.data, conversation->question.length - 1);
    conversation->failed = true;
    uint64_t number;
    if (!string_to_number(strsep(&rest, "\t"), &number) || number >= call->unit_count || !rest)
        return;
    const char *const name = strsep(&rest, "\t");
    const struct answer *const *const known =
        tfind(&(const struct answer){name, NULL}, &conversation->known[number], compare_answers);
    const char *const options =
        known ? (*known)->options : decide(call, &call->units[number], name, rest);
    if (!options)
        return;
    if (!known)
        remember(&conversation->known[number], name, options);
    const char *const line = string_format("%s\n", options);
    conversation->failed = !file_write_descriptor(conversation->socket, line, strlen(line));
}

/* On any trouble the plugin gets an end of file, and fails the compile. */
static void read_question(void *context)
{
    struct conversation *const conversation = context;
    char bytes[4096];
    const ssize_t length = read(conversation->socket, bytes, sizeof bytes);
    if (length <= 0 || conversation->failed)
        return;
    text_append(&conversation->question, bytes, (size_t)length);
    if (bytes[length - 1] != '\n')
        return;
    if (crash_guard_run(answer_question, conversation, 0) != CRASH_GUARD_FINISHED)
        conversation->call->cache = (struct cache){0};
    conversation->question.length = 0;
    if (conversation->failed)
        shutdown(conversation->socket, SHUT_WR);
}

void answers_attach(struct call *call, struct child *child)
{
    if (child->watched <= 0)
        return;
    struct conversation *const conversation = arena_alloc(1, sizeof *conversation);
    *conversation = (struct conversation){.call = call,
                                          .socket = child->watched,
                                          .known = arena_alloc(call->unit_count, sizeof(void *))};
    for (size_t i = 0; i < call->unit_count; i++)
        remember_job(&conversation->known[i], &call->units[i].job);
    child->on_readable = read_question;
    child->readable_context = conversation;
}
