package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

// buildPicket builds the binary as a release does.
func buildPicket(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "picket")
	build := exec.CommandContext(b.Context(), "go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "picket/cmd/picket")
	build.Env = append(build.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// A command starts an MCP server on stdio.
type command struct{ args, env []string }

// A process is such a server. Its client is bare, so that it adds the same, and little, to each.
type process struct {
	b   *testing.B
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
	id  int
	// started is how long it took to list its tools.
	started time.Duration
}

func (c command) start(b *testing.B) *process {
	cmd := exec.CommandContext(b.Context(), c.args[0], c.args[1:]...)
	in, err := cmd.StdinPipe()
	Must(b, err)
	out, err := cmd.StdoutPipe()
	Must(b, err)
	log, err := os.Create(filepath.Join(b.TempDir(), "stderr"))
	Must(b, err)
	cmd.Env, cmd.Stderr = c.env, log
	p := &process{b: b, cmd: cmd, in: in, out: bufio.NewReader(out)}
	b.Cleanup(p.stop)

	began := time.Now()
	Must(b, cmd.Start())
	p.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	_, err = fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	Must(b, err)
	listed, _ := p.request("tools/list", `{}`)
	p.started = time.Since(began)
	Contains(b, string(listed), "inputSchema")
	Must(b, log.Close())
	return p
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // It may have been stopped before.
	_ = p.cmd.Wait()
}

func (p *process) request(method, params string) (reply []byte, took time.Duration) {
	p.id++
	line := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", p.id, method, params)
	began := time.Now()
	_, err := p.in.Write(line)
	if err == nil {
		reply, err = p.out.ReadBytes('\n')
	}
	took = time.Since(began)
	Must(p.b, err)
	return reply, took
}

// call returns the text that a model would get.
func (p *process) call(tool, arguments string) (text string, took time.Duration) {
	line, took := p.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	var reply struct {
		Result struct{ Content []struct{ Text string } }
		Error  struct{ Message string }
	}
	Must(p.b, json.Unmarshal(line, &reply))
	text = reply.Error.Message
	for _, part := range reply.Result.Content {
		text += part.Text
	}
	return text, took
}

func residentMB(b *testing.B, cmd *exec.Cmd) float64 {
	output, err := exec.CommandContext(b.Context(), "ps", "-o", "rss=", "-p", strconv.Itoa(cmd.Process.Pid)).Output()
	Must(b, err)
	kB, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	Must(b, err)
	return kB / 1024
}
