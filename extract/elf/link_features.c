#include "extract/elf/link_features.h"
#include "base/arena.h"
#include "extract/elf/machine.h"
#include "extract/elf/named_calls.h"

#include <dlfcn.h>
#include <string.h>

static const char allocating[] =
    "malloc calloc realloc reallocarray aligned_alloc posix_memalign strdup strndup _Zn[wa]m*";

static const struct {
    enum link_feature feature;
    const char *names;
} counted_calls[] = {
    {LINK_ALLOCATIONS, allocating},
    {LINK_NEW_CALLS, "_Zn[wa]m*"},
    {LINK_REALLOCATIONS, "realloc*"},
    {LINK_FREES, "free _Zd[la]Pv*"},
    {LINK_STRING_CALLS, "str* __str*_chk _ZNS[st]*basic_string*"},
    {LINK_MATH_CALLS, "sin* cos* tan* atan* exp exp[f2] log log[f12]* pow powf sqrt* lrint*"},
    {LINK_THREAD_STARTS, "pthread_create thrd_create *_M_start_thread* GOMP_parallel"},
};

enum {
    HELPER_BYTES = 96,   /* how far into a helper its call of the allocator may be */
    LOOP_BYTES = 400,    /* how far after a call the end of its loop is looked for */
    ARGUMENT_BYTES = 48, /* how far before a call the setting of an argument is looked for */
    SAMPLES = 32,
    SAMPLE_BYTES = 2048,
};

static size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

static const uint8_t *code_at(const struct named_calls *calls, size_t offset)
{
    return (const uint8_t *)calls->code.data + offset;
}

static void count_calls(const struct named_calls *calls, struct machine *machine, uint64_t *count)
{
    const struct named_call *const end = calls->items + calls->count;
    bool *const leads_to_allocation = arena_alloc(calls->code.length, sizeof(bool));
    for (const struct named_call *it = calls->items; it < end; it++) {
        if (!it->name)
            continue;
        count[LINK_OWN_PLT_CALLS] += it->is_own;
        for (size_t i = 0; i < COUNT_OF(counted_calls); i++)
            count[counted_calls[i].feature] += string_matches(it->name, counted_calls[i].names);
        if (!string_matches(it->name, allocating))
            continue;
        const size_t before = at_most(it->at, HELPER_BYTES);
        memset(leads_to_allocation + it->at - before, true, before + 1);
        count[LINK_ALLOCATIONS_IN_LOOPS] += machine_returns_to_start(
            machine, code_at(calls, it->at), at_most(calls->code.length - it->at, LOOP_BYTES));
    }
    for (const struct named_call *it = calls->items; it < end; it++)
        count[LINK_ALLOCATIONS_BY_HELPERS] += !it->name && leads_to_allocation[it->target];
    for (size_t i = 0; i < calls->addresses_taken.count; i++)
        count[LINK_ALLOCATOR_ADDRESSES] +=
            string_matches(calls->addresses_taken.items[i], allocating);
}

/* A sample may start inside an instruction, but x86 code is soon in step again. */
static void count_instructions(const struct named_calls *calls, struct machine *machine,
                               uint64_t *count)
{
    const size_t length = calls->code.length;
    const size_t step = length / SAMPLES > SAMPLE_BYTES ? length / SAMPLES : SAMPLE_BYTES;
    for (size_t at = 0; at < length; at += step) {
        struct features sample = {0};
        machine_read(machine, code_at(calls, at), at_most(length - at, SAMPLE_BYTES), &sample);
        count[LINK_INSTRUCTIONS] += sample.of[ELF_INSTRUCTIONS];
        count[LINK_CALL_INSTRUCTIONS] += sample.of[ELF_CALLS];
        count[LINK_FLOAT_INSTRUCTIONS] += sample.of[ELF_SCALAR_FLOAT];
        count[LINK_BIT_INSTRUCTIONS] += sample.of[ELF_SHIFTS];
        count[LINK_MULTIPLICATIONS] += sample.of[ELF_MULTIPLICATIONS];
    }
}

void link_features_add(const char *path, struct link_features *features)
{
    const uint64_t mark = arena_mark();
    const struct bytes file = bytes_map(path);
    const struct named_calls calls = named_calls_read(file);
    struct machine *const machine = calls.is_x86_64 ? machine_open(true) : NULL;
    features->of[LINK_CODE_BYTES] += calls.code.length;
    features->of[LINK_STATIC_BYTES] += calls.zeroed_bytes;
    if (machine) {
        count_calls(&calls, machine, features->of);
        count_instructions(&calls, machine, features->of);
        machine_close(machine);
    }
    bytes_unmap(file);
    arena_release(mark);
}

static bool has_harmless_flags(const struct named_calls *calls, struct machine *machine,
                               size_t call)
{
    for (size_t back = 1; back <= at_most(call, ARGUMENT_BYTES); back++) {
        uint64_t flags;
        if (machine_sets_second_argument(machine, code_at(calls, call - back), back, &flags) &&
            (flags & RTLD_BINDING_MASK))
            return !(flags & RTLD_DEEPBIND);
    }
    return false;
}

bool link_may_bind_deeply(const char *path)
{
    const uint64_t mark = arena_mark();
    const struct bytes file = bytes_map(path);
    const struct named_calls calls = named_calls_read(file);
    struct machine *const machine = calls.is_x86_64 ? machine_open(true) : NULL;
    size_t harmless = 0;
    size_t all = 0;
    for (const struct named_call *it = calls.items; machine && it < calls.items + calls.count;
         it++) {
        if (string_equal(it->name, "dlopen")) {
            all++;
            harmless += has_harmless_flags(&calls, machine, it->at);
        }
    }
    if (machine)
        machine_close(machine);
    bytes_unmap(file);
    arena_release(mark);
    return all == 0 || harmless < all;
}
