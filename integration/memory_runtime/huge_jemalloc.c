/* Huge pages for jemalloc's heap. jemalloc reads its options from this symbol, and then from
 * MALLOC_CONF. Where the kernel has no huge pages, it ignores this one. */
const char *malloc_conf = "thp:always";
