package window_test

import (
	"strings"
	"testing"
	"time"

	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

func clock(t testing.TB, zoneName string) window.Clock {
	t.Helper()
	zone, err := window.Zone(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	return window.Clock{Now: time.Date(2026, 11, 10, 12, 0, 0, 0, time.UTC), Zone: zone, Incident: time.Date(2026, 11, 8, 2, 40, 0, 0, time.UTC)}
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ zone, text, want string }{
		{"", "now", "2026-11-10T12:00:00Z"},
		{"", " NOW - 90m ", "2026-11-10T10:30:00Z"},
		{"", "now-1h30m", "2026-11-10T10:30:00Z"},
		{"", "now-7D", "2026-11-03T12:00:00Z"},
		{"", "incident+30m", "2026-11-08T03:10:00Z"},
		{"", "2026-11-01", "2026-11-01T00:00:00Z"},
		{"", "2026-11-01 09:05", "2026-11-01T09:05:00Z"},
		{"", "2026-11-01t09:05:07,25z", "2026-11-01T09:05:07.25Z"},
		{"", "2026-11-01T09:05:07.123456789+0530", "2026-11-01T03:35:07.123456789Z"},
		{"", "2026-11-01T09:05-03", "2026-11-01T12:05:00Z"},
		{"Europe/Paris", "2026-07-01 09:00", "2026-07-01T09:00:00+02:00"},
		{"america/new_york", "2026-07-01 09:00", "2026-07-01T09:00:00-04:00"},
		{"Europe/Paris", "2026-07-01 09:00 UTC", "2026-07-01T11:00:00+02:00"},
		{"Europe/Paris", "2026-10-25T02:30+01:00", "2026-10-25T02:30:00+01:00"},
		{"-03:30", "2026-07-01", "2026-07-01T00:00:00-03:30"},
		{"America/Santiago", "2026-09-06", "2026-09-06T01:00:00-03:00"}, // That day has no midnight.
	} {
		got, err := clock(t, c.zone).Parse(c.text)
		if err != nil || window.Format(got) != c.want {
			t.Errorf("%q in %q = %s, %v; want %s", c.text, c.zone, window.Format(got), err, c.want)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	for _, c := range []struct{ start, end, says string }{
		{"yesterday", "", "2026-11-09"},
		{"01/02/2026", "", "ISO 8601"},
		{"now-1M", "", "now-90m"},
		{"now-999999999w", "", "now-90m"},
		{"2026-11-09T10:00+25:00", "", "ISO 8601"},
		{"2026-02-30", "", "not on the calendar"},
		{"2026-03-29 02:30", "", "skips it. Send it with an offset, such as 2026-03-29T02:30:00+01:00"},
		{"2026-10-25 02:30", "", "Send 2026-10-25T02:30:00+02:00 or 2026-10-25T02:30:00+01:00"},
		{"now+1h", "now+2h", "not in the past"},
		{"2026-11-09", "2026-11-09", "whole day, 2026-11-10"},
		{"now-1h", "now-2h", "backwards"},
		{"now-22d", "now-21d", "retention of 21d"},
		{"now-25h", "", "spans 25h, over the limit of 24h"},
	} {
		_, err := clock(t, "Europe/Paris").Resolve(c.start, c.end, window.Bounds{Retention: 21 * window.Day, Widest: window.Day})
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q to %q: %v; want %q", c.start, c.end, err, c.says)
		}
	}
}

func TestAFutureEndMeansNowAndSaysSo(t *testing.T) {
	w, err := clock(t, "").Resolve("2026-11-10", "2026-11-12", window.Bounds{Widest: window.Day})
	if e := w.Echo(); err != nil || e.End != "2026-11-10T12:00:00Z" || e.Span != "12h" || !strings.Contains(e.Note, "ends now") {
		t.Errorf("%+v, %v", e, err)
	}
}

func TestBuckets(t *testing.T) {
	for _, c := range []struct{ zone, start, end, interval, want string }{
		{"", "2026-11-01 01:00", "2026-11-01 02:00", "30m", "30m: 01:00, 01:30"},
		{"", "2026-11-01 01:40", "2026-11-01 03:40", "1h", "1h: 01:40*, 02:00, 03:00*"},
		{"", "2026-11-01 23:30:10", "2026-11-02 01:00", "1h", "1h: 11-01 23:30:10*, 11-02 00:00"},
		{"", "2026-11-01 01:00:00", "2026-11-01 01:00:03", "auto", "1s: 01:00:00, 01:00:01, 01:00:02"},
		{"", "2024-11-01", "2026-11-01", "365d", "365d: 2024-11-01, 2025-11-01"},
		{"Asia/Kolkata", "2026-11-01 00:00", "2026-11-01 02:00", "60m", "1h: 00:00, 01:00"},
		{"Europe/Paris", "2026-10-24", "2026-10-27", "1d", "1d: 10-24, 10-25, 10-26"},
		{"Europe/Paris", "2026-10-25 01:00", "2026-10-25 03:00", "1h", "1h: 01:00+02:00, 02:00+02:00, 02:00+01:00"},
	} {
		w, err := clock(t, c.zone).Resolve(c.start, c.end, window.Bounds{})
		if err != nil {
			t.Fatal(err)
		}
		buckets, interval, err := w.Buckets(c.interval, 200)
		var labels []string
		for _, b := range buckets {
			labels = append(labels, b.Label+map[bool]string{true: "*"}[b.Partial])
		}
		if got := interval + ": " + strings.Join(labels, ", "); err != nil || got != c.want {
			t.Errorf("%+v: %s, %v", c, got, err)
		}
	}
}

func TestAutoPicksTheFinestIntervalWithAtMost60Buckets(t *testing.T) {
	for start, want := range map[string]string{"now-1h": "1m", "now-61m": "5m", "now-24h": "30m", "now-21d": "12h", "now-365d": "7d"} {
		w, err := clock(t, "").Resolve(start, "", window.Bounds{})
		if err != nil {
			t.Fatal(err)
		}
		if _, got, err := w.Buckets("auto", 200); err != nil || got != want {
			t.Errorf("%s: %s, %v; want %s", start, got, err, want)
		}
	}
}

func FuzzATimeIsRefusedOrReadsBackTheSame(f *testing.F) {
	for _, seed := range []string{"now-90m", "incident+99999999w", "2026-10-25 02:30", "2026-02-30", "9999-12-31T23:59:59.999999999-14:00", "1800-01-01", "now--1h", "\xff"} {
		f.Add(seed, "Europe/Paris", "7h")
	}
	f.Add("2011-12-29", "Pacific/Apia", "auto")
	f.Fuzz(func(t *testing.T, text, zoneName, interval string) {
		c := clock(t, "")
		var w window.Window
		var buckets []window.Bucket
		var err error
		if c.Zone, err = window.Zone(zoneName); err == nil {
			w, err = c.Resolve(text, "", window.Bounds{})
		}
		if err == nil {
			if again, err := c.Parse(window.Format(w.Start)); err != nil || !again.Equal(w.Start) {
				t.Fatalf("%q is echoed as %s, which reads as %s, %v", text, window.Format(w.Start), again, err)
			}
			buckets, _, err = w.Buckets(interval, 200)
		}
		if err != nil && !refusal.Is(err, refusal.Invalid) && !refusal.Is(err, refusal.OverLimit) {
			t.Fatalf("not a refusal: %v", err)
		}
		labels := map[string]bool{}
		for i, b := range buckets {
			if labels[b.Label] || !b.Start.Before(w.End) || (i == 0) != b.Start.Equal(w.Start) || (i > 0 && !b.Start.After(buckets[i-1].Start)) || i >= 200 {
				t.Fatalf("bucket %d of %q by %q: %+v", i, text, interval, b)
			}
			labels[b.Label] = true
		}
	})
}
