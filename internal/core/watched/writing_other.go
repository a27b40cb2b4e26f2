//go:build !linux

package watched

// isOpenForWriting cannot be told here.
func isOpenForWriting(string) bool { return false }
