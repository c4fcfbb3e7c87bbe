/* How the wrapper and the plugin talk. Both come from one installation, so nothing here is stored.
 *
 * The job and the report are unnamed files, handed down as descriptors whose numbers are in the
 * environment. The command line carries only a tag, the hash of the decisions, so that a compiler
 * cache keys on them and on nothing temporary. Lines have fields separated by tabs:
 *
 *   job      TAG
 *   observe                                  asks for IR features
 *   unit     SOURCE                          as on the command line; % and controls as %XX
 *   file     OPTIONS                         options separated by spaces
 *   profile  PATH  HASH                      the profile to read or write; PATH as for SOURCE
 *   function NAME  OPTIONS
 *
 * The report has a block for each source, with a line for each function or clone compiled:
 *
 *   unit     SOURCE
 *   function NAME  SYMBOL  APPLIED  NOTE  FEATURES       features separated by commas
 */
#ifndef MLCC_PREDICT_PROTOCOL_H
#define MLCC_PREDICT_PROTOCOL_H

#define PROTOCOL_JOB_VARIABLE "MLCC_JOB_FD"
#define PROTOCOL_REPORT_VARIABLE "MLCC_REPORT_FD"
#define PROTOCOL_PLUGIN_FILE "mlcc.so"
#define PROTOCOL_TAG_OPTION "-fplugin-arg-mlcc-job="

/* Starts the options of a function that a tune has built and linked with them, as it is now. */
#define PROTOCOL_LINKED "linked "

/* A note that starts so says that the user's own attribute or pragma is why nothing is applied. */
#define PROTOCOL_USER_NOTE "the source sets"

#endif
