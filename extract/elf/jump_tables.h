/* Finds the jump tables that an x86-64 object has among its constants, and the functions that they
 * belong to. Thumb code keeps its tables inside the function, and so needs none of this. */
#ifndef MLCC_EXTRACT_ELF_JUMP_TABLES_H
#define MLCC_EXTRACT_ELF_JUMP_TABLES_H

#include "extract/elf/elf_file.h"
#include "extract/elf/object_contents.h"

/* Sets the `table_size` of each of the object's functions. */
void jump_tables_measure(Elf *elf, struct object *object);

#endif
