package veil

import "testing"

func TestOnlyWhatLooksLikeASecretIsTakenForAnEcho(t *testing.T) {
	for text, want := range map[string]string{
		"S3cr3tPw":                    echoMarker,
		"tried hunter22, then quit":   "tried " + echoMarker + ", then quit",
		`{"was":"Winter2026!"}`:       `{"was":"` + echoMarker + `"}`,
		"it is P@ssw0rd.":             "it is " + echoMarker + ".",
		"u=My-Long-Pass-9&next=/home": "u=" + echoMarker + "&next=/home",
	} {
		if got := WithoutEchoes(text, func(string) bool { return true }); got != want || !MayHaveEcho(text) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}

	for _, text := range []string{
		"", "letmein", "Administrator", "20260301", "web01", "us-east-1", "x86_64_v2", "0x1fffff", "WORKSTATION5$",
		"rundll32.exe", `C:\Windows\System32`, "db01prod.example.com", "203.0.113.7", "2001:db8::1",
		"d41d8cd98f00b204e9800998ecf8427e", "6F9619FF-8b86-D011-B42D-00C04FC964FF", "Mozilla/5.0 (Windows NT 10.0; Win64; x64)",
	} {
		if MayHaveEcho(text) {
			t.Errorf("%s could be blanked by naming it as a password", text)
		}
	}
}
