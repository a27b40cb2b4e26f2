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
		{text: "2026-01-05 05:00:00.000 EST", want: "2026-01-05T10:00:00Z"},
		{text: "2026-01-05 11:00:00.7636847 +0100 CET m=+0.01", want: "2026-01-05T10:00:00.7636847Z"},
		{text: "Mon Jan 05 2026 05:00:00 GMT-0500 (Eastern Standard Time)", want: "2026-01-05T10:00:00Z"},
		{text: "2026-01-05 19:00:00 Asia/Tokyo", want: "2026-01-05T10:00:00Z"},
		{text: "05/Jan/2026:05:00:00 -0500", want: "2026-01-05T10:00:00Z"},
		{text: "Jan 5, 2026 11:00:00\u202fAM", want: "2026-01-05T10:00:00Z"},
		{text: "/Date(1767607200123+0100)/", want: "2026-01-05T10:00:00.123Z"},
		{text: "134120808000000001", want: "2026-01-05T10:00:00.0000001Z"},
		{text: "1767607200000000001", want: "2026-01-05T10:00:00.000000001Z"},
		{text: "1.767607200E9", want: "2026-01-05T10:00:00Z"},
		{text: "20260105110000", want: "2026-01-05T10:00:00Z"},

		{text: "2026-01-05 04:00:00 CST", reason: errZone},
		{text: "2026-01-05 04:00:00 soon", reason: errNotTime},
		{text: "01/02/2026 09:00", reason: errOrder},
		{text: "Mar 1 14:05:00", reason: errYear},
		{text: "2026-03-29 02:30", want: "2026-03-29T01:30:00Z"},
		{text: "2026-10-25 02:30", want: "2026-10-25T00:30:00Z"},
		{text: "2026-02-30 10:00", reason: errNotTime},
		{text: "2026-03-01 10:00 +99:00", reason: errNotTime},
		{text: "1969-12-31 10:00", reason: errNotTime},
		{text: "clock change", reason: errNotTime},
	} {
		got, err := (&calendar{zone: paris, order: test.order}).parse(test.text, "")
		shown := got.shown
		if !errors.Is(err, test.reason) || shown != test.shown {
			t.Errorf("%s: shows %q with %v, want %q with %v", test.text, shown, err, test.shown, test.reason)
		}
		if err == nil && got.UTC().Format(time.RFC3339Nano) != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got.UTC(), test.want)
		}
	}
}

func TestALogWithoutYearsCrossesNewYear(t *testing.T) {
	for name, years := range map[string][]struct {
		text string
		year int
	}{
		"forwards, with a late line": {{"Dec 31 23:59", 2025}, {"Jan 1 00:00", 2026}, {"Dec 31 23:59", 2025}, {"Jan 2 00:00", 2026}},
		"newest first":               {{"Jan 2 10:00", 2025}, {"Dec 30 10:00", 2024}, {"Nov 1 10:00", 2024}},
		"sparse":                     {{"Jan 20 10:00", 2025}, {"Dec 1 10:00", 2025}},
	} {
		c := calendar{zone: time.UTC, year: 2025}
		for _, want := range years {
			if got, err := c.parse(want.text, ""); err != nil || got.Year() != want.year {
				t.Errorf("%s: %s is %v (%v), want it in %d", name, want.text, got, err, want.year)
			}
		}
	}
}

func TestZoneInName(t *testing.T) {
	for name, want := range map[string]string{
		"TimeGenerated [UTC]": "UTC", "UtcTime": "UTC", "Time (UTC+01:00)": "UTC+01:00", "time_utc-5": "-5",
		"Date (CET)": "CET", "TimeGenerated [Local Time]": "", "outcome": "",
	} {
		if got := zoneInName(name); got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
}
