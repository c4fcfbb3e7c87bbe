#include "predict/model/size_target.h"

#include "base/compiler/identity.h"

enum size_target size_target_of(const char *compiler)
{
    if (family_of_compiler(compiler) == FAMILY_CLANG)
        return SIZE_CLANG;
    return string_matches(compiler, "gcc-*-arm-* gcc-*-armv[67]*") ? SIZE_GCC_THUMB : SIZE_GCC;
}
