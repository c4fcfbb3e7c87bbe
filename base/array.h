/* The number of items in an array of fixed size. */
#ifndef MLCC_BASE_ARRAY_H
#define MLCC_BASE_ARRAY_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
