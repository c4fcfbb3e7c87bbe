#include "predict/options/network.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void network_run(const struct network *network, const struct network_inputs *inputs,
                 int32_t sums[NODE_COUNT])
{
    memset(sums, 0, NODE_COUNT * sizeof *sums);
    for (const struct network_link *it = network->links; it < network->links + network->count;
         it++) {
        int32_t signal = it->from < FIRST_OUTPUT ? inputs->of[it->from] : sums[it->from];
        if (it->from >= FIRST_HIDDEN)
            signal = signal < 0 ? 0 : signal;
        if (it->from >= FIRST_HIDDEN && signal > 2 * SIGNAL_ONE)
            signal = 2 * SIGNAL_ONE;
        sums[it->to] += signal * it->weight / WEIGHT_ONE;
    }
}

void network_remove(struct network *network, size_t link)
{
    struct network_link *const links = network->links;
    memmove(&links[link], &links[link + 1], (--network->count - link) * sizeof *links);
    links[network->count] = (struct network_link){0};
}

/* Reads a node's name and the character that must follow it. Gives NODE_COUNT for an unknown one.
 */
static size_t read_node(node_namer *name_of, const char **text, char follower)
{
    const char *const name = *text;
    const size_t length = strcspn(name, ">:, \t");
    if (name[length] != follower)
        return NODE_COUNT;
    *text += length + 1;
    if (name[0] == 'h' && isdigit((unsigned char)name[1])) {
        char *end;
        const unsigned long number = strtoul(name + 1, &end, 10);
        const bool exists = number > 0 && number <= NODE_COUNT - FIRST_HIDDEN;
        return exists && end == name + length ? FIRST_HIDDEN + number - 1 : NODE_COUNT;
    }
    for (size_t node = 0; node < FIRST_HIDDEN; node++) {
        const char *const known = name_of(node);
        if (known && known[0] == name[0] && strncmp(known, name, length) == 0 && !known[length])
            return node;
    }
    return NODE_COUNT;
}

bool network_read(node_namer *name_of, const char **text, struct network *network)
{
    bool used_as_source[NODE_COUNT] = {0};
    *network = (struct network){0};
    for (;; ++*text) {
        const char *at = *text;
        const size_t from = read_node(name_of, &at, '>');
        const size_t to = read_node(name_of, &at, ':');
        if (from == NODE_COUNT || (from >= FIRST_OUTPUT && from < FIRST_HIDDEN) ||
            to == NODE_COUNT || to < FIRST_OUTPUT || network->count == MOST_LINKS ||
            !isdigit((unsigned char)at[*at == '-']))
            return false;
        char *end;
        const long weight = strtol(at, &end, 10);
        used_as_source[from] = true;
        if (used_as_source[to] || weight < -INT8_MAX || weight > INT8_MAX || !strchr(", \t", *end))
            return false;
        network->links[network->count++] =
            (struct network_link){(uint8_t)from, (uint8_t)to, (int8_t)weight};
        *text = end;
        if (*end != ',')
            return true;
    }
}

static char *format_node(node_namer *name_of, size_t node, char *text)
{
    return node < FIRST_HIDDEN ? stpcpy(text, name_of(node))
                               : text + sprintf(text, "h%zu", node - FIRST_HIDDEN + 1);
}

char *network_format(node_namer *name_of, const struct network *network, char *text)
{
    *text = '\0';
    for (const struct network_link *it = network->links; it < network->links + network->count;
         it++) {
        text = format_node(name_of, it->from, stpcpy(text, it > network->links ? "," : ""));
        text = format_node(name_of, it->to, stpcpy(text, ">"));
        text += sprintf(text, ":%d", it->weight);
    }
    return text;
}
