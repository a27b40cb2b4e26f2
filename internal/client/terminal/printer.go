// Package terminal prints reports for people. Whatever text it is given stays text.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// A Style is how a line stands out. It is dropped under NO_COLOR, and off a terminal.
type Style = lipgloss.Style

// The styles.
var (
	Plain   = lipgloss.NewStyle()
	Bold    = Plain.Bold(true)
	Faint   = Plain.Faint(true)
	Warning = Plain.Foreground(lipgloss.Yellow)
	accent  = Plain.Foreground(lipgloss.Cyan)
)

// A Printer writes lines, tables and charts.
type Printer struct {
	out    io.Writer
	indent string
	// width is the terminal's, or 0 where lines may be any length.
	width int
}

// New returns a printer on out.
func New(out io.Writer) Printer {
	p := Printer{out: out}
	if f, ok := out.(*os.File); ok {
		p.width, _, _ = term.GetSize(int(f.Fd())) // It fails off a terminal.
	}
	return p
}

// Indented returns a printer whose lines start further right.
func (p Printer) Indented(columns int) Printer {
	p.indent += strings.Repeat(" ", columns)
	return p
}

// Line prints one line.
func (p Printer) Line(style Style, format string, args ...any) {
	p.write(style.Render(Visible(fmt.Sprintf(format, args...))))
}

// Blank prints an empty line.
func (p Printer) Blank() { _, _ = fmt.Fprintln(p.out) }

func (p Printer) write(block string) {
	for line := range strings.SplitSeq(block, "\n") {
		if os.Getenv("NO_COLOR") != "" {
			line = ansi.Strip(line)
		}
		_, _ = lipgloss.Fprintln(p.out, strings.TrimRight(p.indent+line, " ")) // A report has nowhere else to go.
	}
}

// Visible spells out the characters that a terminal would obey or hide.
func Visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
