package survey

import (
	"regexp"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/veil"
	"picket/internal/operator/logkind"
)

// A Verdict says why a field is masked or withheld. The zero verdict lets it be served.
type Verdict struct {
	Sensitivity catalog.Sensitivity
	Why         string
}

// secretEnd matches the words that name a secret only at a name's end. Some may be glued on, as in DBPASS.
const secretEnd = `(pass(w(or)?d|phrase|code)?|pwd?|psw(r?d)?|pword|secret|token|api ?key|sess ?id)$|` +
	`\b(pin( code)?|salt|community|ntlm|bearer|creds?|mnemonic|code verifier|` +
	`(wi ?fi|wlan|wpa2?|wep|recovery|bit ?locker|decryption|hmac|activation) ?key|` +
	`(seed|recovery|mnemonic) ?(phrase|words)|saml ?(response|assertion)|client ?assertion)$`

// These match a field's words: user.apiKey is "user api key".
var (
	secretName = lazyregexp.New(`\b(pass(word|wd|phrase|code)s?|secrets?|tokens?|jwt|apikey|psk|` +
		`credentials?|cookies?|authorization|t?otp|(api|private|priv|auth|secret|session|shared|preshared|signing|encryption|license|client|master) ?key|` +
		`(nt|ntlm|lm|pw|pwd|pass) ?hash|j?session ?id|(recovery|backup|security|mfa) (codes?|answers?)|kennwort|passwort)\b|` + secretEnd)
	// aboutASecret matches the names of fields that describe or identify a secret without holding it.
	aboutASecret = lazyregexp.New(` (type|kind|status|state|result|method|policy|algorithm|alg|expiry|expires|expiration|name|count|length|size|` +
		`version|elevation|arn|issuer|subject|fingerprint|thumbprint|required|enabled|last set|last used|from console)$|` +
		`\b(key|secret|token|credential|version) (id|identifier)s?$|^count of |\b(terminal|logon|login|audit|process|tty) session id$|\bhttp tokens$|` +
		`(under|high|low|band|multi|render)pass$`)
	// numberName ends the names of numbers that identify a person or an account,
	// and secretNumber of those that unlock one.
	numberName = lazyregexp.New(`\b(pan|iban|bban|ssn|nino|bsn|aadhaar|cpf|credit ?card|(card|cc|passport|routing|social security|` +
		`(bank|checking|savings) account|national insurance|drivers? licen[cs]e|id card|tax) ?(number|num|no|nr)|` +
		`(national|tax|taxpayer|citizen|personal|passport|government) ?(id|identity|identifier)( (number|no))?|` +
		`passport|bank account|social security|drivers? licen[cs]e|(acct|account|dl) ?(number|num|no|nr)|track ?[12]( ?data)?)$`)
	cloudAccount = lazyregexp.New(`\b(aws|cloud|azure|gcp)\b.*\bacc`)
	secretNumber = lazyregexp.New(`\b(pin( code)?|cv[vc]2?|t?otp|pass(word|wd|code)|pwd?|` +
		`(reset|verification|activation|recovery|sms|[2m]fa|t?otp|one ?time) ?code)$`)
	privateName = lazyregexp.New(`\b((home|street|postal|mailing|billing|shipping|delivery|residential|private) ?(address|addr)( ?(line ?)?\d)?|` +
		`address line ?\d|street|date of birth|birth ?(date|day)|dob|salary|(card ?holder|patient)( ?name)?)$`)
	emailName  = lazyregexp.New(`\b(e ?mails?|mail|upn)( address(es)?| addr)?$|^email (from|to|cc|bcc|sender|reply to) address$`)
	phoneName  = lazyregexp.New(`\b(phones?|telephone|tel|mobile|cell|cellphone|fax|msisdn)( (number|no|nr))?$`)
	personName = lazyregexp.New(`\b((full|first|last|given|family|middle|maiden|real|person|employee|customer|contact) ?name|(sur|fore|f|l)name|(user|owner|actor) display ?name)$`)
	// A full name that is some other thing's.
	thingName   = lazyregexp.New(`\b(os|file|repo|repository|process|package|product|class|host|device|project|group) full ?name$`)
	personRole  = lazyregexp.New(`\b(owner|assignee|contact|author|manager|requester|reporter|customer|employee|person|people|staff|analyst|approver|by|display ?name)s?( name)?$`)
	peopleTable = lazyregexp.New(`\b(people|persons?|users?|contacts?|employees?|staff|customers?|members?|owners?) name$`)
	placeName   = lazyregexp.New(`\b(sites?|facility|facilities|datacenters?|offices?|locations?)\b`)
	// A certificate's names are public, though one may have an e-mail address among its parts.
	certificateName = lazyregexp.New(`\b(subject|issuer)\b`)
	// qualifiers say which of several a field is, or what shape an import found it in.
	qualifiers = lazyregexp.New(`( ?\d+| ?(new|old|confirm(ation)?)| (value|object|current|previous|last|plain|home|work))+$`)
	wordBreak  = lazyregexp.New(`([a-z0-9])([A-Z])|[^\pL\pN]+`)
)

// These match values.
var (
	email = lazyregexp.New(`[\pL\pN._%+'-]+@[\pL\pN-]+(\.[\pL\pN-]+)*\.\pL{2,}`)
	// SSH algorithms and systemd units only look like addresses.
	notEmail          = lazyregexp.New(`@(openssh\.com|libssh\.org|ssh\.com|lysator\.liu\.se)$|\.(service|socket|slice|scope|timer|target|png|jpg|svg)$`)
	phone             = lazyregexp.New(`^(tel:)?(\+\d([ ().-]{0,2}\d){7,14}|(1[ .-])?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\(\d{3}\)\d{3}-\d{4}|0\d{1,4}([ /]\d{2,8}){1,4})$`)
	date              = lazyregexp.New(`^\d\d?[ /]\d\d?[ /](\d\d|\d{4})( \d\d)*$`)
	socialSecurity    = lazyregexp.New(`^[0-8]\d\d-\d\d-\d{4}$`)
	distinguishedName = lazyregexp.New(`(^|[,/] ?)(CN|O|OU)=`)
	streetAddress     = lazyregexp.New(`^\d{1,5}[A-Za-z]?,? (\pL+\.? ){1,3}(?i:st|street|rd|road|ave|avenue|lane|ln|blvd|boulevard|drive|dr|way|court|close)\.?(,|$| \pL)|` +
		`^\pL[\pL -]*(?i:stra(ß|ss)e|str\.|weg|gasse|laan|straat|gatan) \d{1,4}\b`)
	// keyword is what a router's log or a disassembly calls a mnemonic.
	keyword  = lazyregexp.New(`^([A-Z][A-Z0-9_]*|[a-z]+)$`)
	fullName = lazyregexp.New(`^\p{Lu}[\p{Ll}-]+,?( (\p{Lu}\.?|van|von|de|der|da|\p{Lu}[\pL'’-]*\p{Ll})){1,3}$`)
)

var givenNames = strings.Fields(`aaron adam ahmed aisha alan alex alexander ali alice amanda amy ana andrea andrew angela anna anne anthony barbara ben bob brian
	carlos carol catherine charles chen chris christopher claire dan daniel dave david deborah diana diego elena elizabeth emily emma eric erin eve fatima frank
	george grace hannah hans helen henry hiroshi ivan jack james jan jane jason jean jennifer jessica jim joe john jonathan jose josé joseph juan julia julie karen kate
	kevin laura li linda lisa lucas luis marco margaret maria maría marie mark martin mary matthew michael michelle mike mohamed mohammed muhammad nancy nicole olga
	oliver olivia omar patricia patrick paul pedro peter pierre priya rachel rahul raj richard robert ryan sam sandra sara sarah sofia sophie stefan stephen steve steven susan
	thomas tim tom wei william yuki`)

// Words splits a name into lower-case words: user.apiKey is "user api key".
func Words(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(wordBreak().ReplaceAllString(name, "$1 $2"))), " ")
}

// Judge decides by a field's name and values whether it is sensitive. Where in doubt it is, but an account never.
func Judge(inv *backend.Inventory, f *backend.Field, known logkind.Term) Verdict {
	name := Words(f.Name)
	plain := withoutQualifiers(name)
	isNamed := func(form *regexp.Regexp) bool { return form.MatchString(name) || form.MatchString(plain) }

	kind := inv.Kind(f)
	qualified := qualifiedName(inv, f)

	switch {
	case kind != catalog.Boolean && kind != catalog.Address && isNamed(privateName()):
		return Verdict{catalog.PII, "its name suggests personal details"}
	case kind == catalog.Boolean || kind == catalog.Instant || kind == catalog.Date || kind == catalog.Address || f.RefersTo.Table != "":
		return Verdict{}
	case isNamed(secretNumber()) && isSecretName(f, name, known):
		return Verdict{catalog.Secret, "its name suggests a secret"}
	case isNamed(numberName()) && !cloudAccount().MatchString(name):
		return Verdict{catalog.Secret, "its name suggests numbers of cards, bank accounts or identity papers"}
	case isNamed(phoneName()):
		return Verdict{catalog.PII, "its name suggests phone numbers"}
	case kind == catalog.Integer && share(f.Values(), isCardNumber) > 0.9:
		return Verdict{catalog.Secret, holdsNumbers}
	case kind.IsNumber():
		return Verdict{}
	case isNamed(secretName()) && isSecretName(f, name, known), name == "key" && secretName().MatchString(qualified):
		return Verdict{catalog.Secret, "its name suggests a secret"}
	case known.Desc == "" && isLabelledSecret(inv, f):
		return Verdict{catalog.Secret, "the name beside some of its values may be a secret's"}
	case known.Personal:
		return Verdict{catalog.PII, "it holds people's names"}
	case kind != catalog.Object && (known.Desc != "" || EntityOf(inv, f, known) == catalog.User):
		return judgeSecrets(f, true)
	case isNamed(emailName()):
		return Verdict{catalog.PII, "its name suggests e-mail addresses"}
	case isNamed(personName()) && !namesThing(f, plain), name == "name" && peopleTable().MatchString(qualified) && share(f.Values(), fullName().MatchString) > 0:
		return Verdict{catalog.PII, "its name suggests people's names"}
	case (kind == catalog.Object && !strings.HasPrefix(f.Type, "geo_")) || f.Type == "bytea":
		return Verdict{catalog.Internal, "it may hold anything"}
	}
	return judgeValues(inv, f, name)
}

const holdsNumbers = "it holds numbers of cards, bank accounts or identity papers"

// qualifiedName returns a field's words, after those of its table if it has one.
func qualifiedName(inv *backend.Inventory, f *backend.Field) string {
	if inv.IsTable() {
		return Words(inv.Target) + " " + Words(f.Name)
	}
	return Words(f.Name)
}

// withoutQualifiers makes "pin" of "pin new" and "passwd" of "passwd2".
func withoutQualifiers(name string) string { return qualifiers().ReplaceAllString(name, "") }

// isSecretName clears a name that sounds like a secret's, where more is known.
func isSecretName(f *backend.Field, name string, known logkind.Term) bool {
	isPath := func(v string) bool { return strings.HasPrefix(v, "/") || strings.Contains(v, `:\`) }

	switch {
	case known.Desc != "":
		return false
	case strings.HasSuffix(name, "pwd"):
		return share(f.Values(), isPath) <= 0.9
	case strings.HasSuffix(name, "mnemonic"):
		return share(f.Values(), keyword().MatchString) <= 0.9
	}
	return !onlySoundsSecret(f.Name)
}

func onlySoundsSecret(name string) bool {
	return aboutASecret().MatchString(withoutQualifiers(Words(name))) ||
		veil.IsHarmlessName(strings.TrimRight(name, "0123456789_"))
}

// namesThing clears a name that sounds like a person's. In CEF, fname is a file's.
func namesThing(f *backend.Field, name string) bool {
	isFile := func(v string) bool { return strings.ContainsAny(v, `./\`) }
	return thingName().MatchString(name) || strings.HasSuffix(name, "fname") && share(f.Values(), isFile) > 0.5
}

// mostly reports whether a field's values pass a test. A needed field, such as an account or a message,
// stays usable unless most do. For any other, one value is enough.
func mostly(f *backend.Field, needed bool, test func(string) bool) bool {
	if !needed {
		return slices.ContainsFunc(f.Values(), test)
	}

	usual := *f
	usual.Suspects = nil
	return share(usual.Values(), test) > 0.5
}

func judgeSecrets(f *backend.Field, needed bool) Verdict {
	switch {
	case mostly(f, needed, veil.IsCredential):
		return Verdict{catalog.Secret, "it holds credentials"}
	case holdsCardNumbers(f.Values(), needed):
		return Verdict{catalog.Secret, holdsNumbers}
	case mostly(f, needed, isIBAN), mostly(f, needed, socialSecurity().MatchString):
		return Verdict{catalog.Secret, holdsNumbers}
	}
	return Verdict{}
}

// holdsCardNumbers asks for most values, since one number in ten passes the check by chance.
// Those that are too short to be one count only in a needed field.
func holdsCardNumbers(values []string, needed bool) bool {
	const shortestCard = 13

	if !needed {
		values = slices.DeleteFunc(values, func(v string) bool { return len(v) < shortestCard })
	}
	return share(values, isCardNumber) > 0.5
}

// judgeValues judges a field that no kind of log explains.
func judgeValues(inv *backend.Inventory, f *backend.Field, name string) Verdict {
	prose := IsProse(f, logkind.Term{})
	if verdict := judgeSecrets(f, prose); verdict.Why != "" {
		return verdict
	}

	values := f.Values()
	names := share(values, fullName().MatchString)
	switch {
	case share(values, streetAddress().MatchString) > 0.5 && !placeName().MatchString(Words(inv.Target)+" "+name):
		return Verdict{catalog.PII, "it holds street addresses"}
	case share(values, distinguishedName().MatchString) > 0.5 && certificateName().MatchString(name):
		return Verdict{}
	case mostly(f, prose, isEmail), !prose && share(values, HasEmail) > 0.5:
		return Verdict{catalog.PII, "it holds e-mail addresses"}
	case mostly(f, prose, isPhone):
		return Verdict{catalog.PII, "it holds phone numbers"}
	case names > 0.5 && (personRole().MatchString(name) || share(values, hasGivenName) >= 0.2):
		return Verdict{catalog.PII, "it holds people's names"}
	}
	return Verdict{}
}

// HasEmail reports whether a value holds an e-mail address anywhere.
func HasEmail(v string) bool {
	isAddress := func(found string) bool { return !notEmail().MatchString(found) }
	return strings.Contains(v, "@") && slices.ContainsFunc(email().FindAllString(v, -1), isAddress)
}

func isEmail(v string) bool {
	return HasEmail(v) && email().FindString(v) == strings.Trim(strings.TrimPrefix(v, "mailto:"), "<> ")
}

func isPhone(v string) bool { return len(v) >= 9 && phone().MatchString(v) && !date().MatchString(v) }

func hasGivenName(v string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(v)), func(word string) bool {
		return slices.Contains(givenNames, word)
	})
}

// SensitiveValue reports whether one value must not be copied into a catalog.
func SensitiveValue(v string) bool {
	isPersonal := HasEmail(v) || strings.Contains(v, "%40") || isPhone(v) || streetAddress().MatchString(v)
	isName := fullName().MatchString(v) && hasGivenName(v)
	return isPersonal || isName || hasAccountNumber(v) || veil.Redact(v) != v
}

func share(values []string, test func(string) bool) float64 {
	passed := 0
	for _, v := range values {
		if test(v) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(values)))
}
