#include "integration/plugins/gcc/symbols.h"

const char *symbol_of(tree function)
{
    return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function)));
}

const char *identifier_of(tree function)
{
    const char *const symbol = symbol_of(function);
    if (startswith(symbol, "_Z") || !DECL_NAME(function))
        return symbol;
    return decl_function_context(DECL_ORIGIN(function)) ? nullptr
                                                        : IDENTIFIER_POINTER(DECL_NAME(function));
}
