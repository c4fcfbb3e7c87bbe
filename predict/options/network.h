/* A small feed-forward neural network. Its arithmetic is fixed-point, so it gives the same outputs
 * on every machine. Needs only libc: the plugins use it. */
#ifndef MLCC_PREDICT_OPTIONS_NETWORK_H
#define MLCC_PREDICT_OPTIONS_NETWORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Nodes are numbered inputs first, then outputs, then hidden nodes. Input 0 is the bias, which is
 * always 1. */
enum { FIRST_OUTPUT = 32, FIRST_HIDDEN = 96, NODE_COUNT = 128 };
/* SIGNAL_ONE stands for 1 in a node's value, and WEIGHT_ONE for 1 in a link's weight. */
enum { MOST_LINKS = 48, SIGNAL_ONE = 256, WEIGHT_ONE = 16 };

struct network_link {
    uint8_t from, to;
    int8_t weight;
};

/* The links into a hidden node come before those out of it. Unused links are 0, so networks can be
 * compared as bytes. */
struct network {
    uint8_t count;
    struct network_link links[MOST_LINKS];
};

/* The values of the input nodes. */
struct network_inputs {
    int16_t of[FIRST_OUTPUT];
};

/* Evaluates the network, and sets `sums` to the weighted sum at each node. The outputs start at
 * sums[FIRST_OUTPUT]. A hidden node passes on its sum, clamped to between 0 and 2. */
void network_run(const struct network *network, const struct network_inputs *inputs,
                 int32_t sums[NODE_COUNT]);
/* Removes the link with this index. */
void network_remove(struct network *network, size_t link);

/* The name of an input or an output, or NULL if there is no such node. */
typedef const char *node_namer(size_t node);

/* Reads a network from text like "loops>h1:20,h1>licm:-3", where each link is FROM>TO:WEIGHT with
 * the weight in sixteenths. Advances `*text` to the space or the end that follows. On failure,
 * `*text` is left at the offending link. */
bool network_read(node_namer *name_of, const char **text, struct network *network);
/* Writes what network_read() reads to `text`, at most 64 bytes a link, and returns its end. */
char *network_format(node_namer *name_of, const struct network *network, char *text);

#endif
