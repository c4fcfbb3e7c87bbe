#include "plugins/gcc/size/encodings.h"

#if !defined OPTION_MASK_ISA_AVX2 && !defined TARGET_THUMB2

bool encodings_are_known()
{
    return false;
}

reg_class encodings_widen_class(reg_class present)
{
    return present;
}

void encodings_add_savings(rtx_insn *, vec<saving> *)
{
}

#endif
