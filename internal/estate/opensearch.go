package estate

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"golang.org/x/crypto/bcrypt"

	"picket/internal/estate/install"
)

// openSearchTemplates becomes the server's configuration folder. The plugin
// reads its part only once, so the personas are left to seeding.
//
//go:embed opensearch
var openSearchTemplates embed.FS

// jvmOptions favour a small footprint.
var jvmOptions = []string{
	"-XX:+UseSerialGC", "-XX:-UsePerfData",
	"-XX:+ExitOnOutOfMemoryError", "-Djava.awt.headless=true", "-Dfile.encoding=UTF-8", "-Djna.nosys=true",
	"-Djava.locale.providers=SPI,CLDR", "-Dio.netty.noUnsafe=true", "-Dio.netty.noKeySetOptimization=true",
	"-Dlog4j.shutdownHookEnabled=false", "-Dlog4j2.disable.jmx=true",
	"-Dopensearch.distribution.type=tar", "-Dopensearch.bundled_jdk=false",
}

// heapOptions size the log store's heap: $PICKET_HEAP, such as 4g, for many events or indexes.
func heapOptions() []string {
	size := cmp.Or(os.Getenv("PICKET_HEAP"), "512m")
	return []string{"-Xms" + size, "-Xmx" + size}
}

type openSearchSettings struct {
	Port            int
	TransportPorts  string
	Data, Logs      string
	Security        bool
	Salt, AdminHash string
}

// prepareOpenSearch runs Java itself: the distribution's script would start
// three more JVMs first, only to work out these options.
func (e *Estate) prepareOpenSearch(ctx context.Context, l launch) (*exec.Cmd, error) {
	// Made afresh for each start, so root never writes where the server could have.
	dir := filepath.Join(l.run, "opensearch-run")
	config := filepath.Join(dir, "config")
	tmp := filepath.Join(dir, "tmp")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(tmp, 0o700)); err != nil {
		return nil, err
	}

	configure := e.configureOpenSearch
	arguments := openSearchArguments
	workDir := dir
	if l.software.Release.Elasticsearch != "" {
		configure = e.configureElasticsearch
		arguments = elasticsearchArguments
		workDir = l.software.ElasticsearchHome()
	}

	settings := openSearchSettings{
		Port:           l.port,
		TransportPorts: transportPorts,
		Data:           l.data,
		Logs:           tmp,
		Security:       l.security,
	}
	if err := configure(config, settings); err != nil {
		return nil, err
	}
	if err := l.account.Give(dir); err != nil {
		return nil, err
	}
	if err := createDataDir(l); err != nil {
		return nil, err
	}

	java := filepath.Join(l.software.JavaHome(), "bin", "java")
	return l.account.Command(context.WithoutCancel(ctx), workDir, java, arguments(l.software, config, tmp)...), nil
}

// createDataDir makes an empty data folder that the server owns, unless there is one.
func createDataDir(l launch) error {
	if exists(l.data) {
		return nil
	}

	fresh := l.data + ".new"
	if err := errors.Join(os.RemoveAll(fresh), os.Mkdir(fresh, 0o700), l.account.Give(fresh)); err != nil {
		return err
	}
	return os.Rename(fresh, l.data)
}

func openSearchArguments(software install.Software, config, tmp string) []string {
	home := software.OpenSearchHome()
	args := []string{"-Djava.io.tmpdir=" + tmp, "-Dopensearch.path.home=" + home, "-Dopensearch.path.conf=" + config}
	args = append(args, jvmOptions...)
	args = append(args, heapOptions()...)
	for _, option := range software.Release.JVMOptions {
		args = append(args, strings.ReplaceAll(option, "$HOME", home))
	}
	return append(args, "-cp", filepath.Join(home, "lib", "*"), "org.opensearch.bootstrap.OpenSearch")
}

func (e *Estate) configureOpenSearch(dir string, settings openSearchSettings) (err error) {
	if settings.Salt, err = e.secret(saltFile); err != nil {
		return err
	}
	if settings.AdminHash, err = e.passwordHash(Admin); err != nil {
		return err
	}
	if err := renderOpenSearchConfig(dir, settings); err != nil {
		return err
	}

	for _, name := range []string{caFile, nodeCert, nodeKeyFile} {
		text, err := e.secret(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(text+"\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func renderOpenSearchConfig(dir string, settings openSearchSettings) error {
	return fs.WalkDir(openSearchTemplates, "opensearch", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dir, strings.TrimPrefix(name, "opensearch"))
		if entry.IsDir() {
			return os.Mkdir(target, 0o700)
		}

		var text bytes.Buffer
		t := template.Must(template.ParseFS(openSearchTemplates, name))
		if err := t.Execute(&text, settings); err != nil {
			return err
		}
		return os.WriteFile(target, text.Bytes(), 0o600)
	})
}

func (e *Estate) passwordHash(login string) (string, error) {
	return e.hashSecret(PasswordPath(OpenSearch, login))
}

// hashSecret uses bcrypt's lowest cost: 192 random bits need no stretching.
func (e *Estate) hashSecret(name string) (string, error) {
	password, err := e.secret(name)
	if err != nil {
		return "", err
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	return string(hash), err
}

func (e *Estate) pingOpenSearch(ctx context.Context, st *state) error {
	admin, err := e.connectOpenSearch(st, Admin)
	if err != nil {
		return err
	}
	defer admin.Close()

	var health struct {
		Status       string `json:"status"`
		Active       int    `json:"active_shards"`
		Initializing int    `json:"initializing_shards"`
		Fetching     int    `json:"number_of_in_flight_fetch"`
		Pending      int    `json:"number_of_pending_tasks"`
	}
	if err := Call(ctx, admin, http.MethodGet, "/_cluster/health", nil, &health); err != nil {
		return err
	}

	// An index that stays red after recovery is no reason to wait.
	recovering := health.Active == 0 || health.Initializing+health.Fetching+health.Pending > 0
	if health.Status == "red" && recovering {
		return fmt.Errorf("%d shards are still recovering", health.Initializing)
	}
	return nil
}

// RanOutOfMemory reports whether the log store has stopped because its heap was too small.
func (e *Estate) RanOutOfMemory() bool {
	dirs, err := e.folders()
	if err != nil {
		return false
	}

	d := logStore.daemon(dirs)
	running, err := d.Running()
	return err == nil && !running && strings.Contains(d.LogTail(), "OutOfMemoryError")
}
