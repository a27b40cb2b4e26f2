package jsonobject

import (
	"encoding/json"
	"errors"
	"testing"
)

func TestUntypedValuesKeepTheirOrderAndTheirDigits(t *testing.T) {
	const text = `{"z":{"y":1.50,"a":[{"c":null,"b":9007199254740993},[]]},"e":{},"a":"<b>"}`

	var object Object[any]
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	if again, err := Marshal(object); err != nil || string(again) != text {
		t.Errorf("got %s, %v; want %s", again, err, text)
	}
}

func TestAKeyTwiceIsFoundAtAnyDepth(t *testing.T) {
	_, err := Ordered([]byte(`[{"a":{"b":1,"b":2}}]`))
	if twice, ok := errors.AsType[*DuplicateError](err); !ok || twice.Key != "b" {
		t.Errorf("got %v, want b as a duplicate", err)
	}
}
