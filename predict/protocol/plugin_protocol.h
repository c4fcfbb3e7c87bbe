/* How the wrapper and the plugins talk. Both come from one version of mlcc, so nothing here is
 * stored.
 *
 * The job and the report are unnamed files, handed down as descriptors whose numbers are in the
 * environment. The command line carries only a tag, the hash of the decisions, so that a compiler
 * cache keys on them and on nothing temporary. Lines have fields separated by tabs:
 *
 *   job      TAG
 *   observe                                  asks for IR features
 *   lto                                      the code is generated later, at the link
 *   trace                                    asks for each function's TRACE
 *   relaxed                                  floating-point results may vary
 *   graphs                                   asks for the `graph` lines
 *   survey                                   asks for the rounding line alone, and for no code
 *   unit     SOURCE                          as on the command line; % and controls as %XX
 *   file     OPTIONS                         options separated by spaces
 *   exact    REACH                           the compile fails at once, with a rounding line, if a
 *                                            change to the `unit` or the `program` has a hazard
 *   opaque   math  [PLAIN]                   GCC is to treat inexact math functions as unknown
 * ones, but for the functions that PLAIN says would differ compare  math asks for the `math` lines
 *   pragma   optimize                        the unit has that pragma; GCC makes attributes of it
 *   secrets  none                            the user says so; selects and wipes need no protection
 *   inlining OPTIONS                         as `file`, but only if the plugin finds them safe
 *   cold     NAME                            a function whose calls do without those
 *   ask      NUMBER                          the plugin asks for each function's options; see below
 *   counts   STEM  HASH                      the profile to read; the path is written as SOURCE is
 *   carry    STEM  HASH                      the same, if only its counts of branches hold
 *   generate PATH                            the unit is instrumented; GCC writes its counts there
 *   profile  PATH  HASH  UNIT                a profile of version 1, and the unit's name in it
 *   function NAME  OPTIONS                   NAME as in extract/names.h; or a stem, or *
 *   exclude  KIND  VALUE                     code that must keep the user's options; see below
 *   hot      NAME  OPTIONS                   for all units: after inlining, GCC optimises only such
 *                                            functions. At a link, OPTIONS replace their own
 *
 * When inlining is over, a plugin that asks writes a line to a socket, and waits for a line with
 * the function's OPTIONS. So the model can decide from the IR without a compile beforehand:
 *
 *   NUMBER  NAME  FEATURES  COUNTS             COUNTS is 1 if a profile has given it counts, or 0
 *
 * The report has a block for each source, with a line for each function or clone compiled, and one
 * for each function that there was before inlining:
 *
 *   unit     SOURCE
 *   function NAME  SYMBOL  APPLIED  NOTE  FEATURES  TRACE       features separated by commas
 *   frame    BYTES                           of that function's stack frame; only from GCC
 *   defined  NAME
 *   excluded REASON                          the compile failed because of excluded code
 *   withheld REASON                          why the `inlining` line was not applied
 *   failed   REASON                          the same, if that showed too late: the compile failed
 *   rounding UNIT  LTO  UNIT  LTO            why a change to the whole file could alter its
 *                                            floating-point results, without and with opaque math
 *                                            calls; for observe, survey and exact
 *   math     SYMBOL=HASH                     of a function's optimised code; or with - for a hash,
 *                                            says that it was not inlined anywhere
 *   counted  SYMBOL  SHAPE  IDENT  FILE      for generate: a function, and GCC's number for it
 *   graph    SYMBOL  SHAPE  BASE  GRAPH      for generate: as in plugins/common/flow_graph.h
 *   covered  ID  PERCENT  [NUMBER]           for counts: how much of a profile's line still
 * applies; and GCC's number for a function that got its counters branches ID  DATA for counts: that
 * line's entry in the file of branches
 *
 * PLAIN has the items of the plain compile's `math` lines, each between spaces. One that opaque
 * calls change starts with '!'. Such a function is compiled as in the plain build, or else the
 * compile fails with a rounding line.
 *
 * APPLIED has the order that a network chose in that network's place. TRACE is 1 if the function
 * cannot do without the stock sequence, or else 0; then for the code before each step and after the
 * last, a semicolon and its fingerprint, with the network's inputs after commas if that is new.
 * Without an order, the TRACE of a function that was jammed is PROTOCOL_NEST_TRACE, the nest's
 * cluster, and the inputs of the network for nests after commas.
 */
#ifndef MLCC_PREDICT_PROTOCOL_PLUGIN_PROTOCOL_H
#define MLCC_PREDICT_PROTOCOL_PLUGIN_PROTOCOL_H

#define PROTOCOL_JOB_VARIABLE "MLCC_JOB_FD"
#define PROTOCOL_REPORT_VARIABLE "MLCC_REPORT_FD"
#define PROTOCOL_ASK_VARIABLE "MLCC_ASK_FD"
#define PROTOCOL_PLUGIN_FILE "mlcc.so"
#define PROTOCOL_GCC_TAG_OPTION "-fplugin-arg-mlcc-job="
/* A pass plugin takes no argument. Clang accepts this one and ignores it. */
#define PROTOCOL_CLANG_TAG_OPTION "-frandom-seed=mlcc-"

/* Starts a function's options if, in its present form, it is known to need no new symbols with
 * them: a tune has linked it, or its object will be compared with the plain one. */
#define PROTOCOL_LINKED "linked "

#define PROTOCOL_NEST_TRACE "nest "

/* A note that starts so says that the user's own attribute or pragma is why nothing is applied. */
#define PROTOCOL_USER_NOTE "the source sets"

/* Why a function is left alone that a `secret` line names, and why its file gets no decision. */
#define PROTOCOL_SECRET_NOTE "it may handle secrets"
#define PROTOCOL_SECRET_FILE_NOTE "it holds code that may handle secrets"

/* Part of the error with which a plugin fails a compile because a decision drew a diagnostic. */
#define PROTOCOL_DIAGNOSTIC_ERROR "drew a diagnostic"

/* The kinds of `exclude` line. A function is left alone if it is excluded, or if excluded code
 * could be inlined into it. A `file` line reaches every function, so the plugin fails a compile
 * that has one as well as excluded code, and the wrapper tries again without it. */
#define PROTOCOL_EXCLUDE_ALL "all"
/* VALUE is a base name, since a prefix map may respell a file's folder. */
#define PROTOCOL_EXCLUDE_FILE "file"
/* VALUE is the path of another file with such a base name, which is not excluded. */
#define PROTOCOL_EXCLUDE_BUT "but"
/* VALUE is a name or a stem. */
#define PROTOCOL_EXCLUDE_FUNCTION "function"
/* Like PROTOCOL_EXCLUDE_FUNCTION, for one that may handle secrets. It covers its callees too. */
#define PROTOCOL_EXCLUDE_SECRET "secret"
/* Like PROTOCOL_EXCLUDE_FUNCTION, where the user has also pinned the `file` line, and so wants that
 * to apply to the function. */
#define PROTOCOL_EXCLUDE_FLAGS "flags"

#endif
