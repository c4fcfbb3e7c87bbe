// GCC's headers for RTL, in the order that they need.
#ifndef MLCC_PLUGINS_GCC_GCC_RTL_H
#define MLCC_PLUGINS_GCC_GCC_RTL_H

#include "plugins/gcc/gcc.h"

// clang-format off
#include "backend.h"
#include "memmodel.h"
#include "rtl.h"
#include "df.h"
#include "tm_p.h"
#include "insn-config.h"
#include "regs.h"
#include "emit-rtl.h"
#include "recog.h"
#include "rtl-iter.h"
#include "cfgrtl.h"
#include "function-abi.h"
#include "regrename.h"
#include "rtlhash.h"
#include "output.h"
#include "except.h"
// clang-format on

#endif
