#include "predict/options/passes.h"

#include <string.h>

/* clang-format off */
#define BOTH(name, gcc, llvm) {name, {gcc, llvm}, ""}
#define GCC(name) BOTH(name, name, NULL)
#define LLVM(name, pipeline, parents) {name, {NULL, pipeline}, parents}
#define SCALAR(name) LLVM(name, name, "")
/* clang-format on */
#define ABOUT_JAMMING "loop-unroll-and-jam unroll-loops unroll-all-loops"

/* GCC's loop passes crash outside their pipeline, so only flags steer them. Its passes look at
 * their own flags before they run, which lets the user's -fno-X win. LLVM's gvn-sink gives other
 * code from run to run. */
const struct pass pass_table[] = {
    [PASS_STOCK] = BOTH("stock", "", ""),
    [PASS_JAM] = {"jam", {"", ""}, ABOUT_JAMMING},
    [PASS_TILE] = {"tile", {"", ""}, ABOUT_JAMMING},
    BOTH("dce", "dce", "dce"),
    BOTH("dse", "dse", "dse"),
    BOTH("sink", "sink", "sink"),

    GCC("backprop"),
    GCC("bswap"),
    GCC("ccp"),
    GCC("cdce"),
    GCC("cddce"),
    GCC("ch"),
    GCC("copyprop"),
    GCC("cselim"),
    GCC("cunrolli"),
    GCC("dom"),
    GCC("forwprop"),
    GCC("fre"),
    GCC("ifcombine"),
    GCC("isolate-paths"),
    GCC("laddress"),
    GCC("lim"),
    GCC("mergephi"),
    GCC("phiopt"),
    GCC("phiprop"),
    GCC("pre"),
    GCC("reassoc"),
    GCC("sra"),
    GCC("tailr"),
    GCC("thread"),
    GCC("threadfull"),
    GCC("vrp"),

    SCALAR("adce"),
    SCALAR("aggressive-instcombine"),
    SCALAR("bdce"),
    SCALAR("correlated-propagation"),
    LLVM("early-cse", "early-cse<memssa>", ""),
    SCALAR("gvn"),
    SCALAR("gvn-hoist"),
    LLVM("indvars", "loop(indvars)", ""),
    SCALAR("instcombine"),
    SCALAR("instsimplify"),
    SCALAR("jump-threading"),
    LLVM("licm", "loop-mssa(licm)", ""),
    LLVM("loop-deletion", "loop(loop-deletion)", ""),
    LLVM("loop-reduce", "loop(loop-reduce)", ""),
    LLVM("loop-rotate", "loop(loop-rotate)", ""),
    LLVM("loop-unroll", "loop-unroll<O3>", "unroll-loops"),
    LLVM("loop-unswitch", "loop-mssa(simple-loop-unswitch<nontrivial>)", ""),
    LLVM("loop-vectorize", "loop-vectorize", "vectorize tree-vectorize"),
    SCALAR("memcpyopt"),
    LLVM("merge-common", "simplifycfg<hoist-common-insts;sink-common-insts>", ""),
    SCALAR("mldst-motion"),
    SCALAR("nary-reassociate"),
    SCALAR("reassociate"),
    SCALAR("sccp"),
    SCALAR("simplifycfg"),
    LLVM("slp-vectorizer", "slp-vectorizer", "slp-vectorize tree-slp-vectorize"),
    SCALAR("slsr"),
    SCALAR("sroa"),
    LLVM("tailcallelim", "tailcallelim", "optimize-sibling-calls"),
};

size_t pass_find(const char *name, size_t length)
{
    size_t pass = 0;
    while (pass < PASS_COUNT &&
           (strncmp(pass_table[pass].name, name, length) != 0 || pass_table[pass].name[length]))
        pass++;
    return pass;
}

size_t order_stock_at(const struct order *order)
{
    size_t at = 0;
    while (at < order->length && order->steps[at] != PASS_STOCK)
        at++;
    return at;
}

bool order_replaces(const struct order *order)
{
    return order->length > 0 && order_stock_at(order) == order->length;
}

void order_insert(struct order *order, size_t at, size_t pass)
{
    if (order->length == ORDER_LONGEST)
        return;
    memmove(&order->steps[at + 1], &order->steps[at], order->length++ - at);
    order->steps[at] = (uint8_t)pass;
}

void order_remove(struct order *order, size_t at)
{
    memmove(&order->steps[at], &order->steps[at + 1], --order->length - at);
    order->steps[order->length] = 0;
    if (order->length == 1 && order->steps[0] == PASS_STOCK)
        order->length = 0;
}
