/* A small feed-forward network. Its arithmetic is on integers, so it chooses alike on every
 * machine. Needs only libc: the plugins use it. */
#ifndef MLCC_PREDICT_DECISION_NETWORK_H
#define MLCC_PREDICT_DECISION_NETWORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Inputs are the nodes below FIRST_OUTPUT, and the first of them is always SIGNAL_ONE. */
enum { FIRST_OUTPUT = 32, FIRST_HIDDEN = 96, NODE_COUNT = 128 };
enum { MOST_LINKS = 48, SIGNAL_ONE = 256, WEIGHT_ONE = 16 };

struct link {
    uint8_t from, to;
    int8_t weight;
};

/* The links into a hidden node come before those out of it. Unused links are 0, so networks can be
 * compared as bytes. */
struct network {
    uint8_t count;
    struct link links[MOST_LINKS];
};

struct signals {
    int16_t of[FIRST_OUTPUT];
};

/* `sums` gets a value for each node. A hidden node passes on its sum, cut to between 0 and 2. */
void network_run(const struct network *network, const struct signals *inputs,
                 int32_t sums[NODE_COUNT]);
void network_remove(struct network *network, size_t link);

/* The name of an input or an output, or NULL if there is no such node. */
typedef const char *node_namer(size_t node);

/* The text is like "loops>h1:20,h1>licm:-3", with weights in sixteenths. Reading stops at a space;
 * if it fails, `*text` is left at the offending link. */
bool network_read(node_namer *name_of, const char **text, struct network *network);
/* Returns the end of what it wrote, which is at most 64 bytes a link. */
char *network_format(node_namer *name_of, const struct network *network, char *text);

#endif
