package survey_test

import (
	"strings"
	"testing"

	"picket/internal/backend"
	"picket/internal/backend/opensearch"
	"picket/internal/operator/logkind"
	"picket/internal/operator/survey"
	. "picket/test/pickettest"
)

func isWithheld(name, typeName string, values ...string) bool {
	f := &backend.Field{Name: name, Type: typeName}
	f.Stored = values
	return survey.Judge(&backend.Inventory{Driver: opensearch.Driver{}}, f, logkind.Term{}).Sensitivity != ""
}

func TestFieldsAreWithheldByName(t *testing.T) {
	for want, names := range map[bool]string{
		true: `pw user.pw db_pwd userpassword pw_hash pin cvv pan card_number ccNum national_id nationalId tax_id passport_no ssn iban
			bank_account home_address billingAddress address_line1 date_of_birth credentials.sessionToken client_token
			masterUserPassword secretAccessKey session_id refresh_token
			DBPASS passwd2 newpass pswd PHPSESSID ntlm bearer creds wifi_key bitlocker_recovery_key seed_phrase mnemonic
			SAMLResponse client_assertion reset_code verification_code dbpw old_pwd authtoken APIToken passwordnew token2
			track2 acct_no dl_number cardholder patient fname lname maiden_name phone2 email_1
			ssn_value ssn.last pin_object.new phone.home`,
		false: `ElevatedToken TerminalSessionId CountOfCredentialsReturned accessKeyId credentials.accessKeyId credentials.expiration
			api_key_id secretId SecretARN SecretVersionId nextToken NextPageToken clientToken clientRequestToken idempotency_token
			httpTokens sessionCredentialFromConsole PasswordLastSet source.address mac_address span company pan.rule account_id
			bypass bypass2 compass passed lowpass ntlm.username zeek.ntlm.domain ntlm.server_nb_computer_name ntlm.success
			client_assertion_type SAMLAssertionID recovery_key_id status_code aws_account_number track sha256 threshold
			phone.model outpatient password_policy_2 TokenElevationType`,
	} {
		for name := range strings.FieldsSeq(names) {
			Equal(t, name, isWithheld(name, "keyword", "x1"), want)
		}
	}

	Equal(t, "a number", isWithheld("national_id", "long", "12345678"), true)
	Equal(t, "a code", isWithheld("reset_code", "long", "493021"), true)
	Equal(t, "a router's mnemonic", isWithheld("mnemonic", "keyword", "CONFIG_I"), false)
	Equal(t, "a file's name", isWithheld("fname", "keyword", "setup.exe"), false)
	Equal(t, "a date", isWithheld("dob", "date"), true)
	Equal(t, "a directory", isWithheld("pwd", "keyword", "/root"), false)
}

func TestFieldsAreWithheldByValue(t *testing.T) {
	for value, want := range map[string]bool{
		"4111111111111111": true, "5555 5555 5555 4444": true, "3782-822463-10005": true, "4111111111111112": false,
		"DE89 3704 0044 0532 0130 00": true, "gb82west12345698765432": true, "DE88370400440532013000": false,
		"123-45-6789": true, "12 Elm Street, Springfield": true, "Lindenstraße 5": true, "020 7946 0123": true,
		"03/01/2026": false, "1700000000004": false, "AKIAZZZZZZZZZZZZ0000": false,
	} {
		Equal(t, value, isWithheld("a", "keyword", value), want)
		Equal(t, value+" as an example", survey.SensitiveValue(value), want)
	}

	Equal(t, "beside short values", isWithheld("a", "keyword", "p", "none", "4111111111111111"), true)
	Equal(t, "typed as a user name", isWithheld("user", "keyword", "alice", "bob", "4111111111111111"), false)
	Equal(t, "as a number", isWithheld("a", "long", "4111111111111111"), true)
	Equal(t, "within an example", survey.SensitiveValue("paid with 4111 1111 1111 1111."), true)
	Equal(t, "a certificate", isWithheld("subject", "keyword", "emailAddress=ca@corp.example,CN=db1,O=Corp"), false)
}
