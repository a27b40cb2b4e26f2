package importer

import (
	"errors"
	"testing"
	"time"
)

func TestParseGivesATimeOrItsReason(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}

	for _, test := range []struct {
		text   string
		order  DateOrder
		want   string
		shown  DateOrder
		reason error
	}{
		{text: "2026-03-01 14:05:00", want: "2026-03-01T13:05:00Z"},
		{text: "20260301T140500Z", want: "2026-03-01T14:05:00Z"},
		{text: "1772373900123", want: "2026-03-01T14:05:00.123Z"},
		{text: "Sunday, March 1st 2026 at 2:05 p.m. GMT", want: "2026-03-01T14:05:00Z"},
		{text: "2026 Mar 1 12:05 AM", want: "2026-02-28T23:05:00Z"},
		{text: "13/03/26 09:00", want: "2026-03-13T08:00:00Z", shown: DayFirst},
		{text: "03/13/2026 09:00", want: "2026-03-13T08:00:00Z", shown: MonthFirst},
		{text: "01/02/2026 09:00", order: DayFirst, want: "2026-02-01T08:00:00Z"},
		{text: "01/02/2026 09:00", order: MonthFirst, want: "2026-01-02T08:00:00Z"},
		{text: "02/02/2026 09:00", want: "2026-02-02T08:00:00Z"},
		{text: "2026-10-25 02:30 +01:00", want: "2026-10-25T01:30:00Z"},

		{text: "01/02/2026 09:00", reason: errOrder},
		{text: "Mar 1 14:05:00", reason: errYear},
		{text: "2026-03-29 02:30", reason: clockChangeError{paris}},
		{text: "2026-10-25 02:30", reason: clockChangeError{paris}},
		{text: "2026-02-30 10:00", reason: errNotTime},
		{text: "2026-03-01 10:00 +99:00", reason: errNotTime},
		{text: "1969-12-31 10:00", reason: errNotTime},
		{text: "clock change", reason: errNotTime},
	} {
		got, shown, err := calendar{zone: paris, order: test.order}.parse(test.text)
		if !errors.Is(err, test.reason) || shown != test.shown {
			t.Errorf("%s: shows %q with %v, want %q with %v", test.text, shown, err, test.shown, test.reason)
		}
		if err == nil && got.UTC().Format(time.RFC3339Nano) != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got.UTC(), test.want)
		}
	}
}
