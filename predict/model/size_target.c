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
    choices->of[KNOB_REASSIGN_REGISTERS] = 1;
    choices->of[KNOB_MACHINE_OUTLINE] = 1;
    if (target == SIZE_GCC_THUMB)
        return;
    choices->of[KNOB_PLACE_BLOCKS] = 1;
    choices->of[KNOB_REBASE_ADDRESSES] = 1;
    choices->of[KNOB_CHAIN_BRANCHES] = 1;
    choices->of[KNOB_EXCHANGE_REGISTERS] = 1;
}
