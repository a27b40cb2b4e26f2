package watched

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// isOpenForWriting asks for a read lease, which the kernel refuses while any program may write the file.
// It answers only the file's owner, or root. Closing the file ends the lease.
func isOpenForWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // Nothing was written.

	// NFS and SMB refuse in the same words whenever their server has granted nothing.
	var system unix.Statfs_t
	err = unix.Fstatfs(int(file.Fd()), &system)
	remote := []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}
	if err != nil || slices.Contains(remote, uint32(system.Type)) { //nolint:gosec // It is a tag of 32 bits.
		return false
	}

	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
