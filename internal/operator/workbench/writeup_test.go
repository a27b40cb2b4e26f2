package workbench_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"picket/internal/operator/workbench"
	"picket/internal/operator/writeup"
	. "picket/test/pickettest"
)

func TestAWriteUpFromFirstPinToExport(t *testing.T) {
	folder := t.TempDir()
	options := workbench.Options{Persona: L1, WriteUps: writeup.Store(folder)}
	base, token := serveWith(t, Setup{OwnLogins: true}, options)
	b := enter(t, base, token)

	b.visit("/?incident=INC-0042&trace=203.0.113.77")
	b.filter("event.outcome", "is", "success")
	b.filter("source.ip", "is", "203.0.113.77")
	b.pin("#events")
	b.pin("#trace") // It began before the login.
	b.click(".queue a:not([aria-current])", "")
	other := b.text(".queue [aria-current] b")
	b.click(".queue a", "INC-0042")

	b.click("nav a", "Trail")
	Contains(t, b.download("Markdown"), "INC-0042, as "+L1)
	Lacks(t, b.download("Markdown"), "id="+other)
	Equal(t, "Clear asks first", b.eval(`document.querySelector("[value=clear]").checkVisibility()`), "false")
	b.click("button", "Yes, forget")
	Contains(t, b.text("main"), "No calls yet")

	b.click("nav a", "Write-up")
	b.fill(".entry:last-of-type textarea", "The guess worked")
	b.fill("#new-note textarea", "A password was guessed")
	b.click("#new-note button", "Add")
	Equal(t, "a note that was saved", b.value("#new-note textarea"), "")
	Equal(t, "a note that is not saved yet", b.value(".entry:last-of-type textarea"), "The guess worked")
	b.click(".entry:last-of-type button", "Save")
	b.eval(`document.querySelector(".entry:last-of-type details").open = true`)
	b.look("writeup")

	base, token = serveWith(t, Setup{OwnLogins: true}, options) // A restart.
	b = enter(t, base, token)
	b.click("nav a", "Write-up")
	b.click("a.chip", "INC-0042")
	for _, format := range []string{"Markdown", "CSV"} {
		rest := b.download(format)
		for _, part := range []string{"A password was guessed", "Trace of", "T02:31:12", "The guess worked", "user.name: svc_backup"} {
			Contains(t, rest, part)
			_, rest, _ = strings.Cut(rest, part)
		}
	}
	Contains(t, b.download("Markdown"), "# INC-0042: ", "Receipt: `")

	files, err := filepath.Glob(filepath.Join(folder, "*.json"))
	Must(t, err)
	Must(t, os.WriteFile(files[0], []byte(`{"version": 1, "ent`), 0o600))
	b.fill("#new-note textarea", "Too late")
	b.click("#new-note button", "Add")
	Contains(t, b.text(".refused"), "is damaged", "left as it is")
	Contains(t, b.text("#unsaved"), "Too late")

	Must(t, os.Remove(files[0]))
	b.click("nav a", "Write-up")
	Equal(t, "the note that failed", b.value("#new-note textarea"), "Too late")
}
