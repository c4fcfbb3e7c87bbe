#include "ccwrap/link/link_options.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "ccwrap/link/checks.h"
#include "predict/rules/link.h"

static void add_words(struct strings *arguments, const char *words)
{
    const struct strings list = strings_split(words, " ");
    strings_extend(arguments, &list);
}

static void add_runtime_object(struct strings *arguments, const char *name)
{
    link_word_add(arguments, string_format("%s/%s.o", layout_path(LAYOUT_MEMORY_RUNTIME), name),
                  true);
}

/* It comes before every other library, so that its functions are the ones that all of them find. */
static void add_allocator(const struct link *link, struct strings *arguments)
{
    const bool is_mimalloc = string_equal(link_allocator_name(&link->decision.choices), "mimalloc");
    if (is_mimalloc)
        add_runtime_object(arguments, "aligned_blocks");
    if (is_mimalloc && link->heap_use.may_use_new)
        add_runtime_object(arguments, "operator_new");
    /* A static mimalloc has the functions that those replace in the same object as malloc. */
    if (is_mimalloc && !link->allocator.is_shared)
        add_words(arguments, "-Wl,--allow-multiple-definition");
    add_words(arguments, "-Wl,--undefined=malloc,--push-state,--no-as-needed");
    if (link->allocator.is_shared)
        add_words(arguments, "-Wl,-Bdynamic");
    link_word_add(arguments, link->allocator.path, true);
    add_words(arguments, "-Wl,--pop-state");
    /* jemalloc's profiler uses the math library. */
    if (!is_mimalloc && !link->allocator.is_shared)
        add_words(arguments, "-Wl,--push-state,--as-needed -lm -Wl,--pop-state");
}

static bool has_heap_wrappers(const struct link *link)
{
    const struct choices *const choices = &link->decision.choices;
    return choices->of[KNOB_HUGE_PAGES] && !choices->of[KNOB_ALLOCATOR] && !link->is_static &&
           !link->heap_use.own_heap;
}

/* Whether the program calls mmap(), and has no wrapper of its own for it. */
static bool can_wrap_mappings(const struct link *link)
{
    const struct strings wrapped = link_command_values(&link->command, "wrap");
    for (size_t i = 0; i < wrapped.count; i++)
        if (string_after(wrapped.items[i], "mmap"))
            return false;
    for (const struct link_input *it = link->inputs.items;
         it < link->inputs.items + link->inputs.count; it++)
        for (size_t i = 0; i < it->linkage.count; i++)
            if (string_after(it->linkage.symbols[i].name, "__wrap_mmap"))
                return false;
    bool imports = false;
    for (const struct dynamic_symbol *it = link->plain.symbols;
         it < link->plain.symbols + link->plain.count; it++)
        imports |= !it->exported && string_matches(it->name, "mmap mmap64");
    return imports;
}

static void add_huge_pages(const struct link *link, struct strings *arguments)
{
    const char *const allocator = link_allocator_name(&link->decision.choices);
    add_runtime_object(arguments, "huge_data");
    if (allocator)
        add_runtime_object(arguments, string_format("huge_%s", allocator));
    else if (has_heap_wrappers(link))
        add_runtime_object(arguments, "huge_glibc");
    if (!link->heap_use.own_heap && can_wrap_mappings(link)) {
        add_runtime_object(arguments, "huge_mappings");
        add_words(arguments, "-Wl,--wrap=mmap,--wrap=mmap64");
    }
}

/* The loader must still give a function's address, since a program may have another for it. And a
 * function that is weak by an attribute, or that the C library has too, is there to be replaced. */
static bool binds_locally(const struct dynamic_symbol *symbol)
{
    return symbol->exported && symbol->is_function && !symbol->address_is_used &&
           !(symbol->is_weak && !string_after(symbol->name, "_Z")) &&
           !is_library_function(symbol->name);
}

/* The linker binds every export to the library itself, except those on the list. */
static void add_local_binding(const struct link *link, struct strings *arguments)
{
    const char *const path = path_join(link->folder, "preemptible");
    struct text list = {0};
    text_add(&list, "{\n  mlcc_no_such_symbol;\n");
    for (const struct dynamic_symbol *it = link->plain.symbols;
         it < link->plain.symbols + link->plain.count; it++)
        if (it->exported && !binds_locally(it))
            text_format(&list, "  \"%s\";\n", it->name);
    text_add(&list, "};\n");
    file_publish(path, list.data, list.length);
    link_word_add(arguments, string_format("--dynamic-list=%s", path), true);
    add_words(arguments, "-Wl,-Bsymbolic-functions");
}

/* mold 1.10 would bind the listed exports too. So the others are made protected for the link, and
 * dynamic_restore_exports() undoes that in the result. */
static void add_protection(const struct link *link, struct strings *arguments)
{
    const char *const path = path_join(link->folder, "protected.s");
    struct text code = {0};
    text_add(&code, ".section .note.GNU-stack, \"\", %progbits\n");
    for (const struct dynamic_symbol *it = link->plain.symbols;
         it < link->plain.symbols + link->plain.count; it++)
        if (it->preemptible && binds_locally(it))
            text_format(&code, ".globl \"%s\"\n.protected \"%s\"\n", it->name, it->name);
    file_publish(path, code.data, code.length);
    strings_add(arguments, path);
}

/* GNU ld cannot fold identical code. lld would drop the sections that only __start_ symbols name.
 */
static void add_trimming(const struct link *link, struct strings *arguments)
{
    add_words(arguments, "-ffunction-sections -fdata-sections -Wl,--gc-sections");
    if (link->linker != LINKER_GNU)
        add_words(arguments, "-Wl,--icf=safe");
    if (link->linker == LINKER_LLD)
        add_words(arguments, "-Wl,-z,nostart-stop-gc");
}

struct strings link_options_for(const struct link *link)
{
    const struct choices *const choices = &link->decision.choices;
    struct strings arguments = {0};
    if (choices->of[KNOB_HUGE_PAGES])
        add_huge_pages(link, &arguments);
    if (choices->of[KNOB_ALLOCATOR])
        add_allocator(link, &arguments);
    if (choices->of[KNOB_BIND_LOCAL])
        (link->linker == LINKER_MOLD ? add_protection : add_local_binding)(link, &arguments);
    if (choices->of[KNOB_TRIM])
        add_trimming(link, &arguments);
    return arguments;
}

static bool exports(const struct dynamic_interface *interface, const char *name)
{
    for (size_t i = 0; i < interface->count; i++)
        if (interface->symbols[i].exported && string_equal(interface->symbols[i].name, name))
            return true;
    return false;
}

const char *link_options_check(const struct link *link, const struct dynamic_interface *linked)
{
    const struct dynamic_interface *const plain = &link->plain;
    for (const struct dynamic_symbol *it = plain->symbols; it < plain->symbols + plain->count;
         it++) {
        const struct dynamic_symbol *const now = dynamic_find(linked, it);
        if (it->exported && !(now && now->exported && now->kind == it->kind))
            return string_format("it changes the export of %s", it->name);
        if (link->decision.choices.of[KNOB_BIND_LOCAL] && it->preemptible && !binds_locally(it) &&
            !now->preemptible)
            return string_format("it binds %s too", it->name);
    }
    for (size_t i = 0; i < plain->needed.count; i++)
        if (!strings_contain(&linked->needed, plain->needed.items[i]))
            return string_format("it drops the library %s", plain->needed.items[i]);
    /* Else the C library would free with one allocator what the program took from the other. */
    if (link->decision.choices.of[KNOB_ALLOCATOR] && !link->allocator.is_shared &&
        !link->is_static && !(exports(linked, "malloc") && exports(linked, "free")))
        return "the link hides the allocator from the program's libraries";
    return hash_equal(plain->protection, linked->protection)
               ? NULL
               : "it changes the protection of the stack or the code";
}
