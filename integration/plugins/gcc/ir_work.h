// Reads a function's blocks and loops for the features of integration/plugins/common/work.h.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_IR_WORK_H
#define MLCC_INTEGRATION_PLUGINS_GCC_IR_WORK_H

#include "integration/plugins/gcc/gcc.h"

// False for debug statements, labels, clobbers and branch hints.
bool statement_is_instruction(const gimple *statement);

// Writes those features into `values`, and changes nothing in the function.
void ir_work_read(function *body, features *values);

#endif
