#include "plugins/gcc/symbols.h"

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

void attribute_add(tree function, const char *name, const char *value)
{
    const unsigned size = strlen(value) + 1;
    tree text = build_string(size, value);
    TREE_TYPE(text) = build_array_type_nelts(char_type_node, size);
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier(name), build_tree_list(NULL_TREE, text),
                                          DECL_ATTRIBUTES(function));
}

const char *attribute_find(tree function, const char *name)
{
    tree found = lookup_attribute(name, DECL_ATTRIBUTES(function));
    return found && TREE_VALUE(found) ? TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(found)))
                                      : nullptr;
}

const char *external_callee_of(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && DECL_EXTERNAL(callee) && TREE_PUBLIC(callee) ? symbol_of(callee) : nullptr;
}
