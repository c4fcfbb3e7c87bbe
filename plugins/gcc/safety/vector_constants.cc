#include "plugins/gcc/safety/vector_constants.h"

#include "plugins/gcc/gcc_rtl.h"

#ifdef OPTION_MASK_ISA_AVX2

static decltype(targetm.asm_out.select_rtx_section) stock_section;

// GCC broadcasts some vectors from one element, which is then an integer constant of its own.
static section *section_of_constant(machine_mode mode, rtx value, unsigned HOST_WIDE_INT alignment)
{
    return GET_CODE(value) == CONST_VECTOR || CONST_SCALAR_INT_P(value)
               ? text_section
               : stock_section(mode, value, alignment);
}

void vector_constants_move_to_text()
{
    if (stock_section || !TARGET_64BIT)
        return;
    stock_section = targetm.asm_out.select_rtx_section;
    targetm.asm_out.select_rtx_section = section_of_constant;
}

#else

void vector_constants_move_to_text()
{
}

#endif
