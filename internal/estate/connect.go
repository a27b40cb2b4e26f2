package estate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
)

// ConnectOpenSearch returns a connection to the log store as Admin or as a persona.
func (e *Estate) ConnectOpenSearch(login string) (*conn.HTTP, error) {
	st, err := e.loadState()
	if err != nil {
		return nil, err
	}
	return e.connectOpenSearch(st, login)
}

func (e *Estate) connectOpenSearch(st *state, login string) (*conn.HTTP, error) {
	source := config.Source{Type: st.sourceType(), URL: st.openSearchURL(), CAFile: e.path(caFile)}
	store, err := conn.NewHTTP(source, config.Login{User: login, PasswordFile: e.PasswordFile(OpenSearch, login)})
	if err != nil {
		return nil, e.unreadableSecret(err)
	}
	return store, nil
}

// Call sends a request that must succeed, and decodes the reply into result unless that is nil.
// Its errors are for the estate's owner: unlike the connection's, they give the engine's own words.
func Call(ctx context.Context, store *conn.HTTP, method, path string, body []byte, result any) error {
	status, reply, err := Send(ctx, store, method, path, body)
	if refused, ok := errors.AsType[*refusal.Refusal](err); ok && refused.Cause != nil {
		err = refused.Cause
	}

	switch {
	case err != nil:
		return fmt.Errorf("%s %.80s: %w", method, path, err)
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %.80s: status %d: %.400s", method, path, status, reply)
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply, result)
}

// Send returns a request's reply, whatever its status. The security plugin keeps all roles in one
// document, and all users in another, so a change that met another's is sent again.
func Send(
	ctx context.Context, store *conn.HTTP, method, path string, body []byte,
) (status int, reply []byte, err error) {
	const mostTries = 10

	for range mostTries {
		status, reply, err = store.Do(ctx, method, path, body)
		if status != http.StatusConflict || !strings.HasPrefix(path, securityAPI) {
			break
		}
	}
	return status, reply, err
}

// ConnectPostgres opens a connection to the estate's database as Admin or as a persona.
func (e *Estate) ConnectPostgres(ctx context.Context, login string) (*pgx.Conn, error) {
	st, err := e.loadState()
	if err != nil {
		return nil, err
	}
	return e.connectPostgres(ctx, st, login, e.contents.Database)
}

func (e *Estate) connectPostgres(ctx context.Context, st *state, login, database string) (*pgx.Conn, error) {
	password, err := e.secret(PasswordPath(Postgres, login))
	if err != nil {
		return nil, err
	}

	u := postgresURL(st.Ports[Postgres], database)
	u.User = url.UserPassword(login, password)
	return pgx.Connect(ctx, u.String())
}

func postgresURL(port int, database string) *url.URL {
	return &url.URL{Scheme: "postgres", Host: address(port), Path: "/" + database, RawQuery: "sslmode=disable"}
}
