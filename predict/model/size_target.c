#include "predict/model/size_target.h"

#include "base/compiler/identity.h"

enum size_target size_target_of(const char *compiler)
{
    if (family_of_compiler(compiler) == FAMILY_CLANG)
        return SIZE_CLANG;
    return string_matches(compiler, "gcc-*-arm-* gcc-*-armv[67]*") ? SIZE_GCC_THUMB : SIZE_GCC;
}

void size_target_add_own_passes(enum size_target target, struct choices *choices)
{
    if (target == SIZE_CLANG)
        return;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (knob_has(knob, target == SIZE_GCC_THUMB ? KNOB_SHRINKS_THUMB : KNOB_SHRINKS_X86))
            choices->of[knob] = 1;
}
