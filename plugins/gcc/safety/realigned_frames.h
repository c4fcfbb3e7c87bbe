// GCC's unwind tables for an x86-64 frame that is realigned through a second pointer have two
// faults. Other inlining or options would bring them to functions that the plain build has right,
// so the plugin corrects both.
#ifndef MLCC_PLUGINS_GCC_SAFETY_REALIGNED_FRAMES_H
#define MLCC_PLUGINS_GCC_SAFETY_REALIGNED_FRAMES_H

void realigned_frames_register(const char *plugin_name);

// Call when a function's passes begin. `transformed` says that mlcc has changed its options.
void realigned_frames_begin(bool transformed);

#endif
