#include "ccwrap/link/checks.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

/* Compilers know what these do, and add calls to them after LTO has removed unused functions. */
static const char library_functions[] =
    "malloc calloc realloc free aligned_alloc posix_memalign strdup strndup memcpy memmove memset "
    "memcmp memchr mempcpy bcmp bcopy bzero strlen strnlen strcpy stpcpy strncpy strcat strncat "
    "strcmp strncmp strchr strrchr strstr printf fprintf sprintf snprintf puts fputs putchar fputc "
    "fwrite abort exit _Zn[wa][jm]* _Zd[la]Pv* __stack_chk_* __*_chk __cxa_* __tls_get_addr "
    "__*[sdtx][ifc][234] __aeabi_* __atomic_*";

bool is_library_function(const char *name)
{
    return string_matches(name, library_functions);
}

struct symbol_use {
    const struct linkage_symbol *symbol;
    struct link_input *input;
};

/* The uses of one name. */
struct use_range {
    const struct symbol_use *begin, *end;
};

static int compare_uses(const void *left, const void *right)
{
    return strcmp(((const struct symbol_use *)left)->symbol->name,
                  ((const struct symbol_use *)right)->symbol->name);
}

struct lto_checks lto_checks_start(struct link *link)
{
    struct link_inputs *const inputs = &link->inputs;
    struct lto_checks checks = {.link = link, .inputs = inputs};
    for (struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++)
        for (size_t i = 0; i < it->linkage.count; i++)
            *ARENA_PUSH(checks.uses, checks.use_count) =
                (struct symbol_use){&it->linkage.symbols[i], it};
    if (checks.use_count > 0)
        qsort(checks.uses, checks.use_count, sizeof *checks.uses, compare_uses);
    return checks;
}

static struct use_range uses_of(const struct lto_checks *checks, const char *name)
{
    const struct symbol_use key = {.symbol = &(const struct linkage_symbol){.name = name}};
    const struct symbol_use *const found =
        checks->use_count == 0
            ? NULL
            : bsearch(&key, checks->uses, checks->use_count, sizeof key, compare_uses);
    struct use_range range = {found, found};
    while (found && range.begin > checks->uses && compare_uses(range.begin - 1, &key) == 0)
        range.begin--;
    while (found && range.end < checks->uses + checks->use_count &&
           compare_uses(range.end, &key) == 0)
        range.end++;
    return range;
}

size_t lto_files_remaining(const struct link_inputs *inputs)
{
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++)
        count += link_input_uses_ir(&inputs->items[i]);
    return count;
}

/* Keeps any earlier reason. A NULL `reason` changes nothing. */
static void leave_out(struct link_input *input, const char *reason)
{
    if (link_input_uses_ir(input))
        input->left_out = reason;
}

static void leave_out_all(const struct lto_checks *checks, const char *reason)
{
    for (size_t i = 0; i < checks->inputs->count; i++)
        leave_out(&checks->inputs->items[i], reason);
}

enum use_kind { USE_GLOBAL_DEFINITION, USE_ANY_DEFINITION, USE_REFERENCE };

static bool is_use(const struct linkage_symbol *symbol, enum use_kind kind)
{
    if (kind == USE_REFERENCE)
        return !symbol->defined;
    return symbol->defined && (kind == USE_ANY_DEFINITION || !symbol->local);
}

/* Leaves out every input with this kind of use of the symbol, and returns whether there is one.
 * `clause` completes the reason "it defines NAME, " or "it uses NAME, ". */
static bool leave_out_users(const struct lto_checks *checks, const char *name, enum use_kind kind,
                            const char *clause)
{
    const struct use_range range = uses_of(checks, name);
    bool found = false;
    for (const struct symbol_use *it = range.begin; it != range.end; it++) {
        if (!is_use(it->symbol, kind))
            continue;
        found = true;
        leave_out(it->input, string_format("it %s %s, %s", it->symbol->defined ? "defines" : "uses",
                                           name, clause));
    }
    return found;
}

static const char *reason_against_link(const struct link *link, enum family family)
{
    const struct link_inputs *const inputs = &link->inputs;
    const struct link_command *const command = &link->command;
    if (link_command_has(command, "-fno-lto -fno-use-linker-plugin"))
        return "the link's options turn LTO off";
    if (link_command_has(command, LINK_PARTIAL_OPTIONS))
        return "the link is a partial one, so the final uses of its symbols are not known";
    if (link_command_has(command, LINK_SCRIPT_OPTIONS))
        return "the link has a linker script, which can place code by its file or section";
    if (link_command_has(command, "-nostdlib -ffreestanding"))
        return "the link has no C library, and LTO can add calls to it";
    if (family == FAMILY_GCC && link->linker == LINKER_LLD)
        return "lld cannot run GCC's LTO";
    for (const struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if (lto_is_gcc_object(it->contents))
            return "the link has LTO objects that mlcc did not make";
    if (link_command_any_object(command, lto_is_llvm_object))
        return "the link has LTO objects that mlcc did not make";
    return NULL;
}

static const char *reason_against_file(const struct link_input *input, const char *compiler)
{
    if (!hash_equal(input->ir.digest, input->linkage.digest))
        return "its object was changed after the compile, as by objcopy or ld -r";
    if (!string_equal(input->ir.compiler, compiler))
        return string_format("it was compiled by %s, and linked by %s", input->ir.compiler,
                             compiler);
    if (input->ambiguous)
        return "its archive has several members of one name";
    if (input->linkage.named_section)
        return string_format("it has entries in the section %s, which LTO can drop or reorder",
                             input->linkage.named_section);
    for (size_t i = 0; i < input->linkage.count; i++) {
        const struct linkage_symbol *const symbol = &input->linkage.symbols[i];
        if (strchr(symbol->name, '@'))
            return string_format("it names the symbol version %s", symbol->name);
        if (is_use(symbol, USE_GLOBAL_DEFINITION) && is_library_function(symbol->name))
            return string_format("it replaces the library's %s", symbol->name);
    }
    if (lto_has_top_level_asm(input->ir.contents))
        return "it has top-level assembly, whose symbols GCC's LTO does not see";
    return NULL;
}

/* --wrap redirects only undefined symbols, and LTO would resolve them among its own files first.
 * The names of wrappers also reveal an option that came from a specs file or a script. */
static void check_wrapped_symbols(const struct lto_checks *checks,
                                  const struct link_command *command)
{
    struct strings wrapped = link_command_values(command, "wrap");
    for (size_t i = 0; i < checks->use_count; i++)
        if (string_after(checks->uses[i].symbol->name, "__wrap_"))
            strings_add(&wrapped, checks->uses[i].symbol->name + strlen("__wrap_"));
    for (size_t i = 0; i < wrapped.count; i++) {
        const char *const name = wrapped.items[i];
        const char *const part = "which is part of a --wrap";
        leave_out_users(checks, name, USE_GLOBAL_DEFINITION, "which the link wraps");
        leave_out_users(checks, string_format("__wrap_%s", name), USE_GLOBAL_DEFINITION, part);
        leave_out_users(checks, string_format("__real_%s", name), USE_REFERENCE, part);
        if (is_library_function(name))
            leave_out_users(checks, name, USE_REFERENCE,
                            "which the link wraps, and whose calls LTO can remove");
    }
}

static void check_symbols_in_options(const struct lto_checks *checks,
                                     const struct link_command *command)
{
    const struct strings values = link_command_values(command, "defsym e entry init fini");
    const struct strings names = strings_split(strings_join(&values, " "), " =+-*/()&|?:<>!~,\"");
    for (size_t i = 0; i < names.count; i++)
        leave_out_users(checks, names.items[i], USE_GLOBAL_DEFINITION,
                        "which an option of the linker names");
}

/* Which of several definitions wins depends on the order of the files, which LTO changes. */
static void check_repeated_definitions(const struct lto_checks *checks)
{
    for (const struct symbol_use *it = checks->uses; it < checks->uses + checks->use_count;) {
        const char *const name = it->symbol->name;
        size_t definitions = 0;
        bool alike = true;
        for (const struct symbol_use *const end = uses_of(checks, name).end; it < end; it++) {
            const bool defines = is_use(it->symbol, USE_GLOBAL_DEFINITION);
            definitions += defines;
            alike &= !defines || it->symbol->mergeable;
        }
        if (definitions > 1 && !alike)
            leave_out_users(checks, name, USE_GLOBAL_DEFINITION, "which another file defines too");
    }
}

/* GCC's LTO runs constructors in the reverse order, and each linker moves those of LTO's files. */
static void check_constructors(struct link_inputs *inputs)
{
    size_t constructors = inputs->incomplete;
    size_t destructors = inputs->incomplete;
    for (size_t i = 0; i < inputs->count; i++) {
        constructors += inputs->items[i].linkage.constructors;
        destructors += inputs->items[i].linkage.destructors;
    }
    for (struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if ((constructors > 1 && it->linkage.constructors > 0) ||
            (destructors > 1 && it->linkage.destructors > 0))
            leave_out(it, "it has code that runs before or after main, whose order LTO changes");
}

/* LD_PRELOAD or the program can replace a library's export for the library's other files too, but
 * not once it is inlined there. GCC knows that of functions, but not of constants. */
static void check_preemptible(const struct lto_checks *checks, const char *name)
{
    const struct use_range range = uses_of(checks, name);
    bool used_elsewhere = false;
    bool may_be_inlined = false;
    for (const struct symbol_use *it = range.begin; it != range.end; it++) {
        if (!link_input_uses_ir(it->input) || it->symbol->local || it->symbol->mergeable)
            continue;
        used_elsewhere |= !it->symbol->defined;
        may_be_inlined |=
            it->symbol->defined && (it->symbol->constant || !it->input->ir.interposable);
    }
    if (used_elsewhere && may_be_inlined)
        leave_out_users(checks, name, USE_GLOBAL_DEFINITION,
                        "which can be interposed at run time, and which LTO could inline");
}

/* Every user of an inline function or a template has its own copy, so LTO drops the export. */
static bool is_mergeable_in_ir(const struct lto_checks *checks, const char *name)
{
    const struct use_range range = uses_of(checks, name);
    for (const struct symbol_use *it = range.begin; it != range.end; it++)
        if (it->input->has_ir && it->symbol->defined && it->symbol->mergeable)
            return true;
    return false;
}

void lto_check_inputs(struct lto_checks *checks, const struct toolchain *toolchain,
                      const struct dynamic_interface *plain)
{
    struct link_inputs *const inputs = checks->inputs;
    const struct link_command *const command = &checks->link->command;
    leave_out_all(checks, reason_against_link(checks->link, toolchain->family));
    for (struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if (link_input_uses_ir(it))
            leave_out(it, reason_against_file(it, toolchain->name));
    check_wrapped_symbols(checks, command);
    check_symbols_in_options(checks, command);
    check_repeated_definitions(checks);
    check_constructors(inputs);
    for (const struct dynamic_symbol *it = plain->symbols; it < plain->symbols + plain->count;
         it++) {
        /* With local binding, a function stays preemptible only for the sake of its address. */
        const bool may_inline =
            checks->link->decision.choices.of[KNOB_BIND_LOCAL] && it->is_function && !it->is_weak;
        if (it->preemptible && !may_inline)
            check_preemptible(checks, it->name);
        if (it->exported && is_mergeable_in_ir(checks, it->name))
            strings_add(&checks->kept_exports, it->name);
    }
}

static bool is_same_export(const struct dynamic_symbol *a, const struct dynamic_symbol *b)
{
    return b && b->exported && a->kind == b->kind;
}

/* Each of these returns a difference that it found, or NULL. */
static const char *check_exports(const struct lto_checks *checks,
                                 const struct dynamic_interface *one,
                                 const struct dynamic_interface *other)
{
    const char *difference = NULL;
    for (const struct dynamic_symbol *it = one->symbols; it < one->symbols + one->count; it++) {
        if (!it->exported || is_same_export(it, dynamic_find(other, it)))
            continue;
        leave_out_users(checks, it->name, USE_GLOBAL_DEFINITION, "whose export LTO changes");
        difference = string_format("LTO changes the export of %s", it->name);
    }
    return difference;
}

/* Optimising may add calls of the C library, whose symbols have versions. Any other new import is a
 * definition that LTO has lost, or a call that the plain build proved dead. */
static const char *check_imports(const struct lto_checks *checks,
                                 const struct dynamic_interface *plain,
                                 const struct dynamic_interface *optimised)
{
    const char *difference = NULL;
    for (size_t i = 0; i < optimised->count; i++) {
        const struct dynamic_symbol *const it = &optimised->symbols[i];
        if (it->exported || dynamic_find(plain, it))
            continue;
        if (leave_out_users(checks, it->name, USE_ANY_DEFINITION,
                            "which LTO would take from a library instead") ||
            leave_out_users(checks, it->name, USE_REFERENCE, "which LTO would bind elsewhere") ||
            !it->library)
            difference = string_format("LTO makes it import %s", it->name);
    }
    return difference;
}

/* With --as-needed, a library goes when LTO removes its last use, and its constructors with it. */
static const char *check_libraries(const struct lto_checks *checks,
                                   const struct dynamic_interface *plain,
                                   const struct dynamic_interface *optimised)
{
    if (string_equal(strings_join(&plain->needed, "/"), strings_join(&optimised->needed, "/")))
        return NULL;
    for (const struct dynamic_symbol *it = plain->symbols; it < plain->symbols + plain->count; it++)
        if (!it->exported && !dynamic_find(optimised, it) &&
            !(it->library && strings_contain(&optimised->needed, it->library)))
            leave_out_users(checks, it->name, USE_REFERENCE, "whose library LTO would drop");
    return "LTO changes the libraries that are needed";
}

bool lto_check_result(const struct lto_checks *checks, const struct dynamic_interface *plain,
                      const struct dynamic_interface *optimised)
{
    const size_t before = lto_files_remaining(checks->inputs);
    const char *difference = check_exports(checks, plain, optimised);
    if (!difference)
        difference = check_exports(checks, optimised, plain);
    if (!difference)
        difference = check_imports(checks, plain, optimised);
    if (!difference)
        difference = check_libraries(checks, plain, optimised);
    if (!difference && !hash_equal(plain->protection, optimised->protection))
        difference = "LTO changes the protection of the stack or the code";
    if (lto_files_remaining(checks->inputs) == before)
        leave_out_all(checks, difference);
    return !difference;
}

void lto_check_errors(const struct lto_checks *checks, const char *messages)
{
    static const char *const before_symbol[] = {"reference to ", "symbol", "definition of "};
    const size_t before = lto_files_remaining(checks->inputs);
    const struct strings lines = strings_split(messages, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        for (size_t j = 0; j < COUNT_OF(before_symbol); j++) {
            const char *const found = strstr(lines.items[i], before_symbol[j]);
            const struct strings words =
                strings_split(found ? found + strlen(before_symbol[j]) : "", " :;`'\"");
            if (words.count > 0)
                leave_out_users(checks, words.items[0], USE_ANY_DEFINITION,
                                "on which the link with LTO fails, as when assembly names it");
        }
    }
    if (lto_files_remaining(checks->inputs) == before)
        leave_out_all(checks, string_format("the link with LTO fails: %.200s",
                                            lines.count > 0 ? lines.items[0] : "no message"));
}
