package conn

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"picket/internal/core/config"
)

// rejecting listens as PgBouncer does when it turns a client away, and returns its url.
func rejecting(t *testing.T, message string) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })

	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}

			server := pgproto3.NewBackend(client, client)
			_, _ = server.ReceiveStartupMessage()
			server.Send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: "08P01", Message: message})
			_ = server.Flush()
			_ = client.Close()
		}
	}()
	return fmt.Sprintf("postgres://%s/cmdb?sslmode=disable", listener.Addr())
}

func TestAPoolersRejectionsHaveTheirOwnCause(t *testing.T) {
	for message, want := range map[string]string{
		"SASL authentication failed":                    "password or credentials are wrong",
		"password authentication failed":                "password or credentials are wrong",
		`"trust" authentication failed`:                 "password or credentials are wrong",
		"no such database: cmdb":                        "has no such database",
		"no more connections allowed (max_client_conn)": "busy",
	} {
		db, err := NewPostgres(config.Source{URL: rejecting(t, message)}, config.Login{User: "reader"})
		if err != nil {
			t.Fatal(err)
		}

		err = db.Read(t.Context(), func(*pgx.Batch) {})
		db.Close()
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", message, err)
		}
	}
}
