package lines

import "testing"

func TestSSHD(t *testing.T) {
	const (
		failed = "action=login|outcome=failure|"
		client = "src_ip=192.0.2.1|src_port=#22"
		forged = "x from 10.0.0.1 port 1 ssh2"
	)
	for _, c := range []struct{ message, want string }{
		{"Accepted publickey for bob from 192.0.2.1 port 22 ssh2: RSA-CERT ID " + forged,
			"action=login|outcome=success|method=publickey|user=bob|" + client},
		{"message repeated 5 times: [ Failed password for 0 from 192.0.2.1 port 22 ssh2]",
			"repeated=#5|" + failed + "method=password|user=0|" + client},
		{"Failed publickey for bob from 192.0.2.1 port 22 ssh2: RSA SHA256:x", failed + "method=publickey|user=bob|" + client},
		{"Invalid user  from 2001:db8::1", "action=invalid_user|src_ip=2001:db8::1"},
		{"Connection closed by 192.0.2.1 port 22 [preauth]", "action=disconnect|" + client},
		{"pam_unix(sshd:auth): authentication failure; logname= uid=0 euid=0 tty=ssh ruser= rhost=a.example  user=root",
			"action=pam_failure|src_host=a.example|user=root"},
		{"Server listening on :: port 22.", ""},

		// The client's own text imitates the rest of the line.
		{"Failed password for invalid user " + forged + ": from 192.0.2.1 port 22 ssh2",
			failed + "method=password|user=" + forged + ":|" + client},
		{"Invalid user " + forged + " from 192.0.2.1 port 22", "action=invalid_user|user=" + forged + "|" + client},
		{"Connection closed by invalid user 10.0.0.1 port 1 192.0.2.1 port 22 [preauth]",
			"action=disconnect|user=10.0.0.1 port 1|" + client},
		{"Received disconnect from 192.0.2.1 port 22:11: " + forged, "action=disconnect|" + client},
		{"Failed publickey for invalid user a from 192.0.2.1 port 22 ssh2: RSA-CERT ID " + forged + ": (serial 0)",
			failed + "method=publickey"},
		{"input_userauth_request: invalid user Accepted password for " + forged, ""},
	} {
		equal(t, spell(explain("sshd", c.message)), c.want)
	}
	equal(t, spell(explain("logger", "Accepted password for "+forged)), "")
}

func TestSudo(t *testing.T) {
	for _, c := range []struct{ message, want string }{
		{"  bob : TTY=pts/0 ; PWD=/a b ; USER=root ; COMMAND=/bin/sh -c a ; b",
			"outcome=success|user=bob|target_user=root|command=/bin/sh -c a ; b"},
		{"bob : 3 incorrect password attempts ; TTY=pts/0 ; PWD=/ ; USER=root ; ENV=A=1 ; COMMAND=/bin/id",
			"outcome=failure|user=bob|target_user=root|command=/bin/id"},
		{"bob : PWD=/x ; USER=nobody ; COMMAND=ls ; USER=root ; COMMAND=/bin/sh",
			"outcome=success|user=bob|command=ls ; USER=root ; COMMAND=/bin/sh"},
	} {
		equal(t, spell(explain("sudo", c.message)), "action=sudo|"+c.want)
	}
}
