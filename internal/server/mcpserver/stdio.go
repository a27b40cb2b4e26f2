package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/core/jsonobject"
)

// longestLine is far above the limit on arguments, so that the gate can refuse those by name.
const longestLine = 4 << 20

// Stdio returns a transport of JSON lines. Unlike the SDK's, it survives a line
// of junk, answers the calls that are under way when its input ends, and sends no reply to a cancelled one.
func Stdio(in io.Reader, out io.Writer) mcp.Transport {
	return &lineConn{
		in:       bufio.NewReaderSize(in, 64<<10),
		out:      out,
		messages: make(chan jsonrpc.Message),
		closed:   make(chan struct{}),
		pending:  map[jsonrpc.ID]*pendingCall{},
	}
}

type lineConn struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	readErr  error // Set before messages is closed.
	closed   chan struct{}
	close    sync.Once

	mu       sync.Mutex
	out      io.Writer
	pending  map[jsonrpc.ID]*pendingCall
	answered sync.WaitGroup
}

// A pendingCall is one that the server has not yet answered.
type pendingCall struct {
	// awaited is set if the end of the input waits for it. A subscription never ends by itself.
	awaited   bool
	cancelled bool
}

func (l *lineConn) Connect(context.Context) (mcp.Connection, error) {
	go l.readMessages()
	return l, nil
}

func (l *lineConn) SessionID() string { return "" }

func (l *lineConn) Close() error {
	l.close.Do(func() { close(l.closed) })
	return nil
}

func (l *lineConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.closed:
		return nil, io.EOF
	case message, ok := <-l.messages:
		if !ok {
			return nil, l.readErr
		}
		return message, nil
	}
}

func (l *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}

	l.mu.Lock()
	defer l.mu.Unlock()

	if response, ok := message.(*jsonrpc.Response); ok && l.pending[response.ID] != nil {
		defer l.settle(response.ID)
		if l.pending[response.ID].cancelled {
			return nil
		}
	}

	_, err = l.out.Write(append(data, '\n'))
	return err
}

func (l *lineConn) readMessages() {
	defer close(l.messages)
	for l.readErr == nil {
		var line []byte
		line, l.readErr = l.readLine()
		if len(line) == 0 {
			continue
		}

		message, err := jsonrpc.DecodeMessage(line)
		if err != nil {
			l.reject(line)
			continue
		}

		if req, ok := message.(*jsonrpc.Request); ok {
			l.track(req)
		}
		select {
		case l.messages <- message:
		case <-l.closed:
			l.readErr = io.EOF
			return
		}
	}
	l.answered.Wait()
}

// readLine returns the next line, trimmed. Of one that is too long it keeps only the start.
func (l *lineConn) readLine() ([]byte, error) {
	var line []byte
	for {
		part, err := l.in.ReadSlice('\n')
		if len(line) <= longestLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), err
		}
	}
}

// reject answers a line that is no message, under its id if one can be read.
func (l *lineConn) reject(line []byte) {
	code := jsonrpc.CodeParseError
	message := "Send one JSON-RPC message on each line."
	switch {
	case len(line) > longestLine:
		code = jsonrpc.CodeInvalidRequest
		message = fmt.Sprintf("The message is over the limit of %d bytes. Send smaller arguments.", longestLine)
	case json.Valid(line):
		code = jsonrpc.CodeInvalidRequest
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	const form = `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}` + "\n"
	_, _ = fmt.Fprintf(l.out, form, idOf(line), code, message) // A broken pipe ends the next Write.
}

func idOf(line []byte) json.RawMessage {
	var members jsonobject.Object[json.RawMessage]
	_ = members.UnmarshalJSON(line) // The members before the fault are enough.
	if id := members.Get("id"); id != nil && id[0] != '{' && id[0] != '[' {
		return id
	}
	return json.RawMessage("null")
}

// track notes a call, or the cancellation of one.
func (l *lineConn) track(req *jsonrpc.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()

	switch {
	case req.IsCall() && l.pending[req.ID] == nil:
		call := &pendingCall{awaited: req.Method != "subscriptions/listen"}
		l.pending[req.ID] = call
		if call.awaited {
			l.answered.Add(1)
		}

	case req.Method == "notifications/cancelled":
		var params mcp.CancelledParams
		_ = json.Unmarshal(req.Params, &params) // A malformed one names no call.
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil && l.pending[id] != nil {
			l.pending[id].cancelled = true
		}
	}
}

func (l *lineConn) settle(id jsonrpc.ID) {
	if l.pending[id].awaited {
		l.answered.Done()
	}
	delete(l.pending, id)
}
