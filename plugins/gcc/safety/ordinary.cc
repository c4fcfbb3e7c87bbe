#include "plugins/gcc/safety/ordinary.h"

#include "plugins/gcc/gcc_rtl.h"
#include "plugins/gcc/versions.h"

// clang-format off
static const char *const harmless_attributes[] = {
    // They make a promise to callers, or ask for a diagnostic.
    "access", "alloc_align", "alloc_size", "assume_aligned", "const", "deprecated", "error",
    "fd_arg", "fd_arg_read", "fd_arg_write", "format", "format_arg", "leaf", "malloc",
    "maybe_unused", "nodiscard", "nonnull", "noreturn", "nothrow", "null_terminated_string_arg",
    "pure", "returns_nonnull", "sentinel", "unavailable", "unused", "warn_unused_result", "warning",
    // They concern the symbol, or where the code is put.
    "abi_tag", "aligned", "cold", "constructor", "destructor", "externally_visible", "hot",
    "no_reorder", "noplt", "retain", "section", "symver", "used", "visibility", "weak",
    // They steer GCC's own passes, or turn instrumentation off.
    "artificial", "flatten", "gnu_inline", "no_icf", "no_instrument_function",
    "no_profile_instrument_function", "no_sanitize", "no_sanitize_address",
    "no_sanitize_thread", "no_sanitize_undefined", "no_stack_protector", "noclone", "noinline",
    "noipa", "optimize", "stack_protect",
    // GCC adds these itself.
    "*dealloc", "arg spec", "fn spec", "non overlapping"};
// clang-format on

static bool is_harmless(const char *attribute)
{
    for (const char *const name : harmless_attributes)
        if (strcmp(attribute, name) == 0)
            return true;
    return startswith(attribute, "mlcc ");
}

static bool all_are_harmless(const_tree attributes)
{
    for (const_tree it = attributes; it; it = TREE_CHAIN(it))
        if (!is_harmless(IDENTIFIER_POINTER(get_attribute_name(it))))
            return false;
    return true;
}

// These put code or notes of their own at a function's start or end, or keep lists of functions.
static bool options_instrument_functions()
{
    return profile_flag || flag_sanitize || flag_sanitize_coverage || flag_split_stack ||
           flag_live_patching || flag_patchable_function_entry ||
           flag_zero_call_used_regs & zero_regs_flags::ENABLED;
}

// Options can change the calling convention too, as -mabi=ms does.
static bool has_usual_convention()
{
#ifdef OPTION_MASK_ISA_AVX2
    return cfun->machine->call_abi == SYSV_ABI && x86_saves_usual_registers(cfun->machine);
#else
    return true;
#endif
}

bool function_is_ordinary()
{
    return all_are_harmless(DECL_ATTRIBUTES(cfun->decl)) &&
           all_are_harmless(TYPE_ATTRIBUTES(TREE_TYPE(cfun->decl))) &&
           !DECL_STATIC_CHAIN(cfun->decl) && !options_instrument_functions() &&
           has_usual_convention();
}

bool frame_is_ordinary()
{
    return function_is_ordinary() && !crtl->stack_realign_needed && !crtl->drap_reg &&
           !crtl->calls_eh_return && !crtl->saves_all_registers;
}
