package pickettest

import (
	"io"
	"net/http"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/test/estatetest"
)

// Relay returns a handler that puts each request to the real log store, as its administrator,
// and lets answer pass the reply on.
func Relay(t testing.TB, answer func(w http.ResponseWriter, r *http.Request, status int, reply []byte)) http.Handler {
	t.Helper()
	store, err := estatetest.Shared(t).ConnectOpenSearch(estate.Admin)
	Must(t, err)
	t.Cleanup(store.Close)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		status, reply, err := store.Do(r.Context(), r.Method, r.URL.RequestURI(), body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		answer(w, r, status, reply)
	})
}

// Eventually waits for something that another process does. Its bound is only there to end a failing test.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
