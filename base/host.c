#include "base/host.h"

#include "base/text.h"

#include <sys/utsname.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

/* The vendor, family and model, as /proc/cpuinfo gives them at a far higher cost. */
static const char *processor(void)
{
    unsigned vendor[4] = {0};
    unsigned version;
    unsigned unused[3];
    __cpuid(0, version, vendor[0], vendor[2], vendor[1]);
    __cpuid(1, version, unused[0], unused[1], unused[2]);
    const unsigned family = ((version >> 8) & 0xF) + ((version >> 20) & 0xFF);
    const unsigned model = ((version >> 4) & 0xF) | ((version >> 12) & 0xF0);
    return string_format(" %s %u %u", (const char *)vendor, family, model);
}
#else
static const char *processor(void)
{
    return "";
}
#endif

const char *host_cpu(void)
{
    struct utsname names;
    return string_format("%s%s", uname(&names) == 0 ? names.machine : "unknown", processor());
}
