#ifndef MLCC_INTEGRATION_PLUGINS_GCC_IR_WORK_H
#define MLCC_INTEGRATION_PLUGINS_GCC_IR_WORK_H

#include "integration/plugins/gcc/gcc.h"

// Debug statements, labels and hints are not.
bool statement_is_instruction(const gimple *statement);

// Sets the features of integration/plugins/common/work.h.
void ir_work_read(function *body, features *values);

#endif
