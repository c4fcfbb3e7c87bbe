/* The numbers that mark the parts of one of GCC's .gcda files, from its gcov-io.h. */
#ifndef MLCC_PREDICT_PROFILE_FORMAT_GCDA_TAGS_H
#define MLCC_PREDICT_PROFILE_FORMAT_GCDA_TAGS_H

#define GCDA_MAGIC 0x67636461U
#define GCDA_TAG_SUMMARY 0xa1000000U
#define GCDA_TAG_FUNCTION 0x01000000U
/* Each later kind of counter is one step further. */
#define GCDA_TAG_FIRST_COUNTER 0x01a10000U
#define GCDA_TAG_STEP (1U << 17)

#endif
