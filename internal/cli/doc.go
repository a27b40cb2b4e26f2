// Package cli is picket's command line. It wires the other packages together, and holds no
// logic of its own beyond reading flags and printing.
//
// Each command has a file, in which a method of app returns its cobra.Command. app holds
// the flags that commands share, and loads the configuration that they name.
//
// A command that calls a tool does so as an MCP client of a gate in this process, so it
// meets the same views, limits and audit as any other caller: see withClient and withGate.
// Commands for operators, such as catalog and doctor, use the logins directly.
//
// Results go to standard output, as text or, under --json, as JSON: see app.report. Progress
// and notes go to standard error. Text passes through a terminal.Printer, which makes control
// characters visible.
//
// A command returns its error, and Main prints it and chooses the exit status: 2 for a mistake
// in the command line (usagef), and 1 for any other. A command whose report has already said
// what is wrong returns errReported.
package cli
