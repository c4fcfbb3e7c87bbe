#include "ccwrap/link/relink.h"
#include "base/array.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "ccwrap/link/checks.h"
#include "ccwrap/link/link_options.h"
#include "predict/protocol/plugin_job.h"

#include <string.h>

/* The user's command may have needed a response file for its length, and these are longer. */
static bool write_response_file(const char *path, const struct strings *arguments)
{
    struct text text = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        text_add(&text, "\"");
        for (const char *at = arguments->items[i]; *at; at++)
            text_format(&text, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
        text_add(&text, "\"\n");
    }
    return directory_remove(path) && file_append(path, text.data, text.length);
}

/* GCC's decisions for functions take effect at the link. Clang's have already taken effect in the
 * compiles. */
static bool run_link(struct call *call, const struct link *link, const struct strings *arguments,
                     bool with_lto, struct child *child)
{
    const char *const response = path_join(link->folder, "arguments");
    struct call as_lto_link = *call;
    as_lto_link.command.lto = true;
    *child = call_begin_command(call, false);
    child->time_limit = call_time_limit(&as_lto_link);
    child->streams = STREAMS_CAPTURED;
    strings_add(&child->environment, "LC_ALL=C");
    const char *words[] = {"-w", "-o", link->scratch_output, string_format("@%s", response)};
    strings_extend(&child->arguments, &(const struct strings){words, COUNT_OF(words)});
    const bool needs_plugin = (with_lto || call->command.lto) &&
                              call->toolchain.family == FAMILY_GCC && call->toolchain.plugin;
    const struct plugin_job job = {
        .family = call->toolchain.family, .lto = true, .hot_lines = call->mode.hot_lines};
    const bool done = (!needs_plugin || plugin_attach(child, call->toolchain.plugin, &job)) &&
                      write_response_file(response, arguments) && call_run(call, child);
    plugin_detach(child);
    return done;
}

static void add_command(const struct link *link, struct strings *arguments)
{
    for (size_t i = 0; i < link->command.count; i++)
        link_word_add(arguments, link->command.words[i].text, link->command.words[i].for_linker);
}

static enum linker linker_of(const char *output)
{
    const struct bytes file = bytes_map(output);
    const struct bytes comment = elf_section_bytes(file, ".comment");
    if (comment.data && memmem(comment.data, comment.length, "mold ", strlen("mold ")))
        return LINKER_MOLD;
    if (comment.data && memmem(comment.data, comment.length, "LLD ", strlen("LLD ")))
        return LINKER_LLD;
    return elf_section_bytes(file, ".note.gnu.gold-version").data ? LINKER_GOLD : LINKER_GNU;
}

/* mold's trace names every member of an archive. Its map shows which of them it loaded. */
static const char *without_unused_members(const char *trace, const char *map_path)
{
    struct text map = {0};
    struct text loaded = {0};
    struct strings in_map = {0};
    file_read(map_path, &map);
    const struct strings rows = strings_split(text_string(&map), "\n");
    for (size_t i = 0; i < rows.count; i++) {
        const char *const end = strstr(rows.items[i], "):(");
        const char *name = rows.items[i];
        for (const char *gap; end && (gap = strstr(name, "  ")) && gap < end;)
            name = gap + strspn(gap, " ");
        if (end)
            strings_add(&in_map, path_base(string_slice(name, (size_t)(end + 1 - name))));
    }
    strings_sort_unique(&in_map);
    const struct strings lines = strings_split(trace, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *const file = string_after(lines.items[i], "trace: ");
        if (file && (!string_ends(file, ")") || strings_sorted_contain(&in_map, path_base(file))))
            text_format(&loaded, "%s\n", file);
    }
    return text_string(&loaded);
}

/* Given twice, --trace makes GNU ld name the members of archives too. */
static bool trace_inputs(struct call *call, struct link *link)
{
    const char *const map = path_join(link->folder, "map");
    struct strings arguments = strings_split("-Wl,--trace,--trace", " ");
    add_command(link, &arguments);
    if (link->linker == LINKER_MOLD || link_command_values(&link->command, "Map").count > 0)
        link_word_add(&arguments, string_format("--Map=%s", map), true);
    if (link->linker == LINKER_MOLD)
        strings_add(&arguments, "-Wl,--no-gc-sections,--icf=none");
    struct child child;
    if (!run_link(call, link, &arguments, false, &child))
        return false;
    const char *const trace = text_string(&child.output[0]);
    link->inputs = link_inputs_read(
        &link->command, link->linker == LINKER_MOLD ? without_unused_members(trace, map) : trace);
    return true;
}

/* With the user's own LTO a link takes long, and its objects have no machine code to look at. */
static void list_named_files(struct link *link)
{
    struct text files = {0};
    for (size_t i = 0; i < link->command.count; i++)
        if (link->command.words[i].file)
            text_format(&files, "%s\n", link->command.words[i].file);
    link->inputs = link_inputs_read(&link->command, text_string(&files));
}

bool relink_examine(struct call *call, struct link *link)
{
    if (!dynamic_read(link->output, &link->plain))
        return false;
    link->linker = linker_of(link->output);
    link->is_library = link_command_has(&link->command, "-shared --shared -Bshareable");
    link->is_static = !link->is_library && link->plain.needed.count == 0;
    if (call->command.lto)
        list_named_files(link);
    return call->command.lto || trace_inputs(call, link);
}

static bool read_output(const struct link *link, struct dynamic_interface *linked)
{
    return dynamic_read(link->scratch_output, linked) &&
           dynamic_restore_exports(link->scratch_output, linked, &link->plain);
}

static const char *first_message(struct child *child)
{
    const struct strings lines = strings_split(text_string(&child->output[1]), "\n");
    return lines.count > 0 ? lines.items[0] : error_last();
}

/* Returns why the link with the decision's options, and without LTO, cannot be used; or NULL. */
static const char *link_with_options(struct call *call, const struct link *link,
                                     struct dynamic_interface *linked)
{
    struct strings arguments = link_options_for(link);
    add_command(link, &arguments);
    struct child child;
    if (!run_link(call, link, &arguments, false, &child) || !read_output(link, linked)) {
        call->counts.reasons[REASON_ATTEMPT_FAILED]++;
        return string_format("the link with it fails: %.200s", first_message(&child));
    }
    return link_options_check(link, linked);
}

/* Withholds one option after another until the link is sound. Returns whether any are left. */
static bool settle_options(struct call *call, struct link *link, struct dynamic_interface *linked)
{
    static const enum knob_name options[] = {KNOB_ALLOCATOR, KNOB_HUGE_PAGES, KNOB_BIND_LOCAL,
                                             KNOB_TRIM};
    for (size_t i = 0; i < COUNT_OF(options) && !signals_interrupted(); i++) {
        if (!link->decision.choices.of[options[i]])
            continue;
        const char *const against = link_with_options(call, link, linked);
        if (!against)
            return true;
        link_withhold(link, options[i], against);
    }
    return false;
}

/* Returns the link's messages if it fails, and otherwise NULL. */
static const char *link_with_ir(struct call *call, const struct link *link,
                                const struct lto_checks *checks)
{
    struct strings arguments = link_options_for(link);
    strings_add(&arguments, "-flto=auto");
    strings_add(&arguments, "-Wl,--no-demangle");
    /* A function can then keep values in the registers that any of its callees leaves alone. */
    if (call->toolchain.family == FAMILY_GCC && link->decision.choices.of[KNOB_TRIM])
        strings_add(&arguments, "-flto-partition=one");
    /* Nothing else keeps this pass of LLVM's from making branches of selects at the link. */
    if (call->toolchain.family == FAMILY_CLANG && strstr(call->toolchain.name, "-x86_64-"))
        strings_add(&arguments, "-Wl,-plugin-opt=-x86-cmov-converter=false");
    for (size_t i = 0; i < checks->kept_exports.count; i++)
        link_word_add(&arguments, string_format("--undefined=%s", checks->kept_exports.items[i]),
                      true);
    struct child child = {0};
    if (link_inputs_substitute(&link->inputs, &link->command, link->folder, &arguments) &&
        run_link(call, link, &arguments, true, &child))
        return NULL;
    return child.output[1].length > 0 ? text_string(&child.output[1]) : error_last();
}

/* `reference` is what the link makes without LTO. `tried` is set if any link was run. */
static bool link_with_lto(struct call *call, struct link *link,
                          const struct dynamic_interface *reference, bool *tried)
{
    struct lto_checks checks = lto_checks_start(link);
    lto_check_inputs(&checks, &call->toolchain, reference);
    /* Each try that is refused leaves out at least one more file. */
    while (lto_files_remaining(&link->inputs) > 0 && !signals_interrupted()) {
        struct dynamic_interface optimised;
        const char *const errors = link_with_ir(call, link, &checks);
        *tried = true;
        if (errors || !read_output(link, &optimised)) {
            lto_check_errors(&checks, errors ? errors : "its output is not an ELF file");
            call->counts.reasons[REASON_ATTEMPT_FAILED] += lto_files_remaining(&link->inputs) == 0;
        } else if (lto_check_result(&checks, reference, &optimised)) {
            return true;
        }
    }
    link_withhold(link, KNOB_LTO, "all its files are left out");
    return false;
}

const char *relink(struct call *call, struct link *link)
{
    struct dynamic_interface with_options;
    const struct choices wanted = link->decision.choices;
    const bool has_options = settle_options(call, link, &with_options);
    bool overwritten = !has_options && !choices_equal(&wanted, &link->decision.choices);
    if (link->decision.choices.of[KNOB_LTO] &&
        link_with_lto(call, link, has_options ? &with_options : &link->plain, &overwritten))
        return link->scratch_output;
    /* The scratch output, and any map file of the user's, must be those of the link that is kept.
     */
    if (overwritten && (has_options || link_command_values(&link->command, "Map").count > 0) &&
        link_with_options(call, link, &with_options))
        return NULL;
    return has_options && !signals_interrupted() ? link->scratch_output : NULL;
}
