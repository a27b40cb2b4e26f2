package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const micromambaRelease = "https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0"

// condaPlatforms has conda's name for each of Go's platforms.
var condaPlatforms = map[string]string{
	"linux/amd64":   "linux-64",
	"linux/arm64":   "linux-aarch64",
	"linux/ppc64le": "linux-ppc64le",
	"darwin/amd64":  "osx-64",
	"darwin/arm64":  "osx-arm64",
}

// condaClient returns the machine's client, or else a downloaded micromamba and
// the environment that keeps its package cache in the installer's folder.
func (in Installer) condaClient(ctx context.Context) (program string, env []string, err error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil, nil
		}
	}

	program, err = in.micromamba(ctx, micromambaRelease)
	if err != nil {
		return "", nil, fmt.Errorf("download micromamba (or put micromamba, mamba or conda on PATH): %w", err)
	}
	return program, []string{"MAMBA_ROOT_PREFIX=" + filepath.Join(in.Dir, "mamba")}, nil
}

// micromamba downloads this machine's build from a release, unless it has already.
func (in Installer) micromamba(ctx context.Context, release string) (string, error) {
	program := filepath.Join(in.Dir, "micromamba")
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	platform, ok := condaPlatforms[runtime.GOOS+"/"+runtime.GOARCH]
	if !ok {
		return "", fmt.Errorf("there is no build for %s/%s", runtime.GOOS, runtime.GOARCH)
	}

	in.announcef("Downloading micromamba")
	asset := release + "/micromamba-" + platform
	published, err := download(ctx, asset+".sha256")
	if err != nil {
		return "", err
	}
	binary, err := download(ctx, asset)
	if err != nil {
		return "", err
	}

	want, _, _ := strings.Cut(strings.TrimSpace(string(published)), " ")
	if err := verify(binary, want); err != nil {
		return "", fmt.Errorf("%s: %w", asset, err)
	}

	if err := os.WriteFile(program+".part", binary, 0o755); err != nil {
		return "", err
	}
	return program, os.Rename(program+".part", program)
}

func download(ctx context.Context, url string) (body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, resp.Body.Close()) }()

	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", url, resp.Status)
	}
	return io.ReadAll(io.LimitReader(resp.Body, 256<<20))
}

func verify(content []byte, want string) error {
	if got := fmt.Sprintf("%x", sha256.Sum256(content)); !strings.EqualFold(got, want) {
		return fmt.Errorf("wrong checksum: SHA-256 is %s, not %.64q", got, want)
	}
	return nil
}
