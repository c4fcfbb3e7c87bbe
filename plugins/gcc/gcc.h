// GCC's headers, in the order that they need, and mlcc's C headers. The plugin uses GCC's own
// containers instead of the C++ library, whose loading would add a millisecond to every compile.
#ifndef MLCC_PLUGINS_GCC_GCC_H
#define MLCC_PLUGINS_GCC_GCC_H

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
#include "plugins/common/blocks.h"
#include "plugins/common/counts.h"
#include "plugins/common/dispatch.h"
#include "plugins/common/exclusions.h"
#include "plugins/common/float_operations.h"
#include "plugins/common/flow_graph.h"
#include "plugins/common/hazards.h"
#include "plugins/common/job.h"
#include "plugins/common/pass_driver.h"
#include "plugins/common/work.h"
#include "predict/profile_format/gcda_writer.h"
#include "predict/rules/rounding.h"
}

#endif
