package veil_test

import (
	"encoding/json"
	"slices"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

func BenchmarkRepeats(b *testing.B) {
	const message = "Process accessed:\r\nUtcTime: 2026-03-01 10:11:12.200\r\nSourceProcessId: 4821\r\n" +
		`SourceImage: C:\Windows\system32\rundll32.exe` + "\r\n" + `TargetImage: C:\Windows\system32\taskhostw.exe` + "\r\n" +
		`CallTrace: C:\Windows\SYSTEM32\ntdll.dll+9d234|C:\Windows\System32\KERNELBASE.dll+2c0fe|C:\Windows\System32\rpcrt4.dll+79d03` + "\r\n" +
		`SourceUser: CORP\ana`

	hidden := veil.Hidden{Values: slices.Concat(
		query.HiddenValues(&catalog.Field{Kind: catalog.Keyword, Masked: true}, `CORP\ana`),
		query.HiddenValues(&catalog.Field{Kind: catalog.Integer}, json.Number("4821")),
		query.HiddenValues(&catalog.Field{Kind: catalog.Instant}, "2026-03-01T10:11:12.2Z"),
	)}

	for b.Loop() {
		veil.Veil{}.Repeats(&catalog.Field{Kind: catalog.Text}, message, hidden)
	}
}
