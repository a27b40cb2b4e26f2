package importer

import (
	"strconv"
	"strings"
	"time"

	"picket/internal/core/window"
)

// abbreviations gives the hours east of UTC for those that have one usual meaning.
var abbreviations = map[string]float64{
	"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2,
	"EET": 2, "EEST": 3, "MSK": 3, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "IDT": 3, "PKT": 5, "ICT": 7,
	"WIB": 7, "HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5, "ACDT": 10.5, "AEST": 10,
	"AEDT": 11, "NZST": 12, "NZDT": 13, "NDT": -2.5, "NST": -3.5, "BRT": -3, "ART": -3, "ADT": -3, "EDT": -4,
	"EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10,
}

// sharedAbbreviations each stand for several zones.
var sharedAbbreviations = []string{"CST", "IST", "AST", "GST", "SST"}

// zoneNamed reads an offset, an abbreviation or a name such as Europe/Paris. It returns nil for anything else.
func zoneNamed(name string) *time.Location {
	upper := strings.ToUpper(name)
	if hours, ok := abbreviations[upper]; ok {
		return time.FixedZone(upper, int(hours*3600))
	}

	if strings.Contains(name, "/") {
		zone, _ := window.Zone(name)
		return zone
	}

	offset := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(upper, "UTC"), "GMT"))
	if len(offset) < 2 || offset[0] != '+' && offset[0] != '-' {
		return nil
	}

	hh, mm, hasColon := strings.Cut(offset[1:], ":")
	if !hasColon && len(hh) == 4 {
		hh, mm = hh[:2], hh[2:]
	}
	hours, err := strconv.ParseUint(hh, 10, 8)
	if err != nil || hours > 14 {
		return nil
	}
	minutes, err := strconv.ParseUint("0"+mm, 10, 8)
	if err != nil || minutes > 59 {
		return nil
	}

	seconds := int(hours*3600 + minutes*60)
	if offset[0] == '-' {
		seconds = -seconds
	}
	return time.FixedZone(offset, seconds)
}

// zoneInName returns the zone that a field's name gives, as "Time (UTC+01:00)" and "UtcTime" do, or "".
func zoneInName(name string) string {
	if i := strings.LastIndexAny(name, "[("); i >= 0 {
		if inner := strings.Trim(name[i+1:], " )]"); zoneNamed(inner) != nil {
			return inner
		}
	}

	words := nameWords(name)
	for _, word := range words {
		if word == "utc" || word == "gmt" {
			if i := strings.LastIndexAny(name, "+-"); i >= 0 && zoneNamed(name[i:]) != nil {
				return name[i:]
			}
			return "UTC"
		}
	}
	return ""
}
