//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// keepOwner lets a service go on reading a file that root has changed.
func keepOwner(f *os.File, old os.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid)) // Only root may, and only root needs to.
	}
}
