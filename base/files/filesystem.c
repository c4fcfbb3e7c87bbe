#include "base/files/filesystem.h"

#include "base/arena.h"
#include "base/files/path.h"
#include "base/text.h"

#include <mntent.h>
#include <string.h>
#include <sys/statfs.h>

/* The numbers that statfs() gives. Those from outside the kernel's tree are in no header. */
enum { FUSE_MAGIC = 0x65735546 };
static const struct {
    uint32_t magic;
    const char *name;
} network_filesystems[] = {
    {0x00006969, "NFS"},      {0x0000517B, "SMB"},    {0xFE534D42, "SMB"},
    {0xFF534D42, "CIFS"},     {0x01021997, "9p"},     {0x5346414F, "AFS"},
    {0x6B414653, "AFS"},      {0x00C36400, "CephFS"}, {0x73757245, "Coda"},
    {0x0000564C, "NCP"},      {0x0BD00BD0, "Lustre"}, {0x47504653, "GPFS"},
    {0x19830326, "BeeGFS"},   {0xAAD7AAEA, "PanFS"},  {0x20030528, "OrangeFS"},
    {0x01161970, "GFS2"},     {0x7461636F, "OCFS2"},  {0x61636673, "ACFS"},
    {0xBEEFDEAD, "StorNext"}, {0x013111A8, "IBRIX"},  {0x786F4256, "vboxsf"},
    {0xBACBACBC, "vmhgfs"},   {0x7C7C6673, "prl_fs"},
};

/* Any program can serve a FUSE mount, so only these types are taken to be local. */
static const char local_fuse_types[] = "fuseblk fuse.fuse-overlayfs fuse.gocryptfs fuse.encfs";

/* All FUSE mounts have one number. The table of mounts says which program serves each. */
static const char *fuse_type(const char *path)
{
    const char *const resolved = path_resolve(path);
    FILE *const mounts = resolved ? setmntent("/proc/self/mounts", "re") : NULL;
    const char *type = "FUSE";
    if (!mounts)
        return type;
    size_t longest = 0;
    for (const struct mntent *mount; (mount = getmntent(mounts));) {
        if (strlen(mount->mnt_dir) >= longest && path_is_within(resolved, mount->mnt_dir) &&
            string_matches(mount->mnt_type, "fuse* virtiofs")) {
            longest = strlen(mount->mnt_dir);
            type = string_copy(mount->mnt_type);
        }
    }
    endmntent(mounts);
    return type;
}

const char *filesystem_network_name(const char *path)
{
    struct statfs status;
    if (statfs(path, &status) != 0)
        return NULL;
    const uint32_t magic = (uint32_t)status.f_type;
    if (magic == FUSE_MAGIC) {
        const char *const type = fuse_type(path);
        return string_matches(type, local_fuse_types) ? NULL : type;
    }
    for (size_t i = 0; i < COUNT_OF(network_filesystems); i++)
        if (network_filesystems[i].magic == magic)
            return network_filesystems[i].name;
    return NULL;
}
