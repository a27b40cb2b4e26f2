package backend_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
)

// rejection returns the error of a log store that answers with a status and a body.
func rejection(t *testing.T, status int, body string) error {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, body, status)
	}))
	defer server.Close()

	store, err := conn.NewHTTP(config.Source{Type: config.OpenSearch, URL: server.URL}, config.Login{})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()

	return store.JSON(t.Context(), http.MethodGet, "/", nil, &struct{}{})
}

func TestExplain(t *testing.T) {
	slow := conn.TooSlow(errors.New("timed_out"))
	for want, err := range map[string]error{
		"plain. whole": errors.New("plain. whole"),

		"Too wide. Narrow it. (why)": refusal.New(refusal.OverLimit, "Too wide. Narrow it.").Because(errors.New("why")),

		"a. b: f: The log store timed out, and the query was cancelled (timed_out)": fmt.Errorf(
			"a. b: %w", refusal.About("f", slow)),

		"The log store rejected picket's login (HTTP 401): its password or credentials are wrong (HTTP 401)": rejection(
			t, http.StatusUnauthorized, ""),

		"The log store denies your login the permission that this needs (HTTP 403) (HTTP 403)": rejection(
			t, http.StatusForbidden, ""),

		"the login lacks the permission indices:admin/get": rejection(
			t, http.StatusForbidden, `{"error":{"reason":"no permissions for [indices:admin/get]"}}`),
	} {
		if got := backend.Explain(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
