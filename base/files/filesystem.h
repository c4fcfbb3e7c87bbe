/* Recognises the file systems that other machines may be using at the same time. */
#ifndef MLCC_BASE_FILES_FILESYSTEM_H
#define MLCC_BASE_FILES_FILESYSTEM_H

/* If `path` is on a network or cluster file system, or in a folder that a virtual machine shares
 * with its host, returns the name of that file system, such as "SMB" or "fuse.sshfs". Returns NULL
 * if it is on a local one, or does not exist. */
const char *filesystem_network_name(const char *path);

#endif
