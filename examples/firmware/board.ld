/* Arm's MPS2 board with a Cortex-M4, as qemu emulates it. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

SECTIONS
{
    .text : {
        KEEP(*(.vectors))
        *(.text* .rodata*)
        KEEP(*(.init .fini))
    } >FLASH
    .ARM.exidx : { *(.ARM.exidx*) } >FLASH
    .data : {
        data_start = .;
        *(.data*)
        data_end = .;
    } >RAM AT>FLASH
    data_image = LOADADDR(.data);
    .bss : {
        bss_start = .;
        *(.bss* COMMON)
        bss_end = .;
    } >RAM
    end = .; /* newlib's heap starts here */
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
