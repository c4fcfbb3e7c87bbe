// LLVM's objects as those of plugins/common/code.h, which code.cc implements.
#ifndef MLCC_PLUGINS_LLVM_CODE_H
#define MLCC_PLUGINS_LLVM_CODE_H

#include "plugins/llvm/llvm.h"

extern "C" {
#include "plugins/common/code.h"
}

template <typename Handle> Handle to_code(const void *object)
{
    return static_cast<Handle>(const_cast<void *>(object));
}

template <typename Object> Object *from_code(void *handle)
{
    return static_cast<Object *>(handle);
}

// Call before any other use of that interface in a function.
void code_select_function(llvm::Function &function);

// Whether code_end() has been called since the last call of this.
bool code_take_changed();

#endif
