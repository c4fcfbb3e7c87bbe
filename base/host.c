#include "base/host.h"

#include "base/array.h"
#include "base/text.h"

#include <sys/utsname.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

/* As /proc/cpuinfo gives them, at a far higher cost. The vendor is "" except on x86. */
struct processor {
    unsigned vendor[4];
    unsigned family, model;
};

/* In a virtual machine each CPUID instruction traps, so they run only once. */
static const struct processor *processor(void)
{
    static struct processor known;
#if defined(__x86_64__) || defined(__i386__)
    if (known.family == 0) {
        unsigned version;
        unsigned unused[3];
        __cpuid(0, version, known.vendor[0], known.vendor[2], known.vendor[1]);
        __cpuid(1, version, unused[0], unused[1], unused[2]);
        known.family = ((version >> 8) & 0xF) + ((version >> 20) & 0xFF);
        known.model = ((version >> 4) & 0xF) | ((version >> 12) & 0xF0);
    }
#endif
    return &known;
}

const char *host_cpu(void)
{
    struct utsname names;
    const char *const machine = uname(&names) == 0 ? string_copy(names.machine) : "unknown";
    const struct processor *const own = processor();
    return own->family == 0 ? machine
                            : string_format("%s %s %u %u", machine, (const char *)own->vendor,
                                            own->family, own->model);
}

const char *host_cpu_name(void)
{
    /* The first row that fits counts. */
    static const struct {
        const char *vendor;
        unsigned family, first_model, last_model;
        const char *name;
    } kinds[] = {
        {"GenuineIntel", 6, 0x4E, 0x4E, "skylake"},
        {"GenuineIntel", 6, 0x55, 0x55, "skylake-avx512"}, /* also Cascade Lake and Cooper Lake */
        {"GenuineIntel", 6, 0x5E, 0x5E, "skylake"},
        {"GenuineIntel", 6, 0x8E, 0x8E, "skylake"}, /* Kaby Lake to Comet Lake, like the next two */
        {"GenuineIntel", 6, 0x9E, 0x9E, "skylake"},
        {"GenuineIntel", 6, 0xA5, 0xA6, "skylake"},
        {"AuthenticAMD", 0x17, 0x30, 0xFF, "znver2"},
        {"AuthenticAMD", 0x19, 0x10, 0x1F, "znver4"},
        {"AuthenticAMD", 0x19, 0x60, 0xAF, "znver4"},
        {"AuthenticAMD", 0x19, 0x00, 0xFF, "znver3"},
        {"AuthenticAMD", 0x1A, 0x00, 0xFF, "znver5"},
    };
    const struct processor *const own = processor();
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_equal((const char *)own->vendor, kinds[i].vendor) &&
            own->family == kinds[i].family && own->model >= kinds[i].first_model &&
            own->model <= kinds[i].last_model)
            return kinds[i].name;
    return NULL;
}

bool host_supports(const char *level)
{
#ifdef __x86_64__
    if (string_equal(level, "x86-64-v2"))
        return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    (void)level;
    return false;
#endif
}
