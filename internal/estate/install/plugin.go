package install

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"

	"software.sslmate.com/src/go-pkcs12"
)

const pluginName = "opensearch-security"

func (s Software) plugins() string { return filepath.Join(s.OpenSearchHome(), "plugins") }

// Secured reports whether the security plugin is installed.
func (s Software) Secured() bool { return isDir(filepath.Join(s.plugins(), pluginName)) }

// SecurityPlugin installs the security plugin, if the release has one.
func (in Installer) SecurityPlugin(ctx context.Context, s Software) error {
	if !s.Release.Securable() {
		return nil
	}

	return in.unpack(ctx, s, artifact{
		group:   "org.opensearch.plugin",
		name:    pluginName,
		version: s.Release.plugin,
		sha256:  s.Release.pluginSHA256,
		title:   "the security plugin",
		root:    ".",
	}, filepath.Join(s.plugins(), pluginName))
}

// An artifact is a zip file in Maven's repository.
type artifact struct {
	group, name, version, sha256 string
	title                        string
	root                         string // the folder in the archive that is wanted
}

// unpack installs an artifact as the folder target, unless that exists.
func (in Installer) unpack(ctx context.Context, s Software, a artifact, target string) error {
	return in.once(ctx, func() bool { return isDir(target) }, func() (err error) {
		in.announcef("Installing %s %s through Maven (once)", a.title, a.version)
		dir, err := in.scratch("maven")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

		archive, err := in.fetch(ctx, s, a, dir)
		if err != nil {
			return err
		}
		if err := verify(archive, a.sha256); err != nil {
			return err
		}

		unpacked := filepath.Join(dir, a.name)
		if err := unzip(archive, unpacked); err != nil {
			return err
		}
		return os.Rename(filepath.Join(unpacked, a.root), target)
	})
}

// fetch prefers the machine's Maven, which knows its mirrors and certificates.
func (in Installer) fetch(ctx context.Context, s Software, a artifact, dir string) ([]byte, error) {
	args := []string{
		"--quiet", "--batch-mode", "dependency:copy", "-DoutputDirectory=" + dir,
		"-Dartifact=" + a.group + ":" + a.name + ":" + a.version + ":zip",
	}
	// Maven's own cache is in the account's home, whatever $HOME says. Use it only if it is there.
	if u, err := user.Current(); err != nil || !isDir(filepath.Join(u.HomeDir, ".m2", "repository")) {
		args = append(args, "-Dmaven.repo.local="+filepath.Join(dir, "repository"))
	}

	mvn, machineErr := exec.LookPath("mvn")
	if machineErr == nil {
		machineErr = in.run(ctx, nil, mvn, args...)
	}
	if machineErr != nil {
		trust, err := trustOptions(dir)
		if err == nil {
			err = in.run(ctx, []string{"JAVA_HOME=" + s.JavaHome()}, s.Program("mvn"), append(trust, args...)...)
		}
		if err != nil {
			return nil, errors.Join(machineErr, err)
		}
	}

	return os.ReadFile(filepath.Join(dir, a.name+"-"+a.version+".zip"))
}

// trustOptions makes Java trust what the machine trusts. The installed JDK has only
// public authorities of its own, and so would fail behind a company's proxy.
func trustOptions(dir string) ([]string, error) {
	bundleFile := cmp.Or(os.Getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt")
	bundle, _ := os.ReadFile(bundleFile) // Without one, the JDK's own must do.

	var authorities []*x509.Certificate
	for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
		if cert, err := x509.ParseCertificate(block.Bytes); err == nil {
			authorities = append(authorities, cert)
		}
	}
	if authorities == nil {
		return nil, nil
	}

	store, err := pkcs12.Passwordless.EncodeTrustStore(authorities, "")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "trust.p12")
	return []string{"-Djavax.net.ssl.trustStore=" + path}, os.WriteFile(path, store, 0o600)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// unzip unpacks an archive so that everyone can read it, whatever the umask.
func unzip(archive []byte, dir string) error {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return fmt.Errorf("unpack the archive: %w", err)
	}

	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.Chmod(path, 0o755)
		default:
			return os.Chmod(path, 0o644)
		}
	})
}
