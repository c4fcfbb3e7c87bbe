// GCC's headers, in the order that they need, and mlcc's C headers. The plugin uses GCC's own
// containers instead of the C++ library, whose loading would add a millisecond to every compile.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_GCC_H
#define MLCC_INTEGRATION_PLUGINS_GCC_GCC_H

// clang-format off
#include "gcc-plugin.h"
#include "tree.h"
#include "function.h"
#include "basic-block.h"
#include "tree-ssa-alias.h"
#include "internal-fn.h"
#include "gimple-expr.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "cgraph.h"
#include "cfgloop.h"
#include "sreal.h"
#include "builtins.h"
#include "calls.h"
#include "opts.h"
#include "toplev.h"
#include "tree-pass.h"
#include "context.h"
#include "pass_manager.h"
#include "target.h"
#include "diagnostic.h"
#include "stringpool.h"
#include "attribs.h"
#include "coverage.h"
#include "langhooks.h"
#include "alias.h"
#include "ssa.h"
// clang-format on

#include <initializer_list>

extern "C" {
#include "integration/plugins/common/blocks.h"
#include "integration/plugins/common/counts.h"
#include "integration/plugins/common/dispatch.h"
#include "integration/plugins/common/exclusions.h"
#include "integration/plugins/common/float_operations.h"
#include "integration/plugins/common/hazards.h"
#include "integration/plugins/common/job.h"
#include "integration/plugins/common/pass_driver.h"
#include "integration/plugins/common/work.h"
#include "predict/decision/rounding.h"
}

#endif
