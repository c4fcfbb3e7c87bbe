// Reads a function's blocks and loops for the features of plugins/common/work.h.
#ifndef MLCC_PLUGINS_GCC_FEATURES_IR_WORK_H
#define MLCC_PLUGINS_GCC_FEATURES_IR_WORK_H

#include "plugins/gcc/gcc.h"

// False for debug statements, labels, clobbers and branch hints.
bool statement_is_instruction(const gimple *statement);

// Writes those features into `values`, and changes nothing in the function.
void ir_work_read(function *body, features *values);

#endif
