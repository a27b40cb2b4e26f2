package cursor_test

import (
	"bytes"
	"testing"

	"picket/internal/core/cursor"
	"picket/internal/core/refusal"
)

func FuzzOnlyWhatWasSealedOpens(f *testing.F) {
	sealer, err := cursor.NewSealer([]byte("a key of some length"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte("state"), []byte("binding"), uint(3), byte('A'))
	f.Add(bytes.Repeat([]byte("long"), 200), []byte{}, uint(0), byte('\n'))
	f.Add([]byte{}, []byte{0}, uint(38), byte('='))
	f.Fuzz(func(t *testing.T, state, binding []byte, at uint, with byte) {
		sealed := sealer.Seal(state, binding)
		if opened, err := sealer.Open(sealed, binding); err != nil || !bytes.Equal(opened, state) {
			t.Fatalf("opened %q, %v", opened, err)
		}
		at %= uint(len(sealed))
		for _, forged := range []string{sealed[:at] + string(with) + sealed[at+1:], sealed[:at] + string(with) + sealed[at:], sealed[:at], string(state)} {
			if _, err := sealer.Open(forged, binding); forged != sealed && !refusal.Is(err, refusal.BadCursor) {
				t.Errorf("%q, made from %q: %v", forged, sealed, err)
			}
		}
		if _, err := sealer.Open(sealed, append(binding, with)); !refusal.Is(err, refusal.BadCursor) {
			t.Errorf("another binding: %v", err)
		}
	})
}

func FuzzAReaderStaysWithinItsState(f *testing.F) {
	f.Add([]byte{0x02, 'a', 0xff, 0xff, 0x7f})
	f.Add([]byte{0x01})
	f.Fuzz(func(t *testing.T, state []byte) {
		read := 0
		for r := cursor.NewReader(state); r.More(); read++ {
			read += len(r.Bytes())
		}
		if read > len(state) {
			t.Errorf("read %d bytes of %d", read, len(state))
		}
	})
}
