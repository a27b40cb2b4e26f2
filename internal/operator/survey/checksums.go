package survey

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

var (
	// cardForm has the lengths and first digits of the large networks, which no time since 1970 has.
	cardForm = lazyregexp.New(`^(4\d{12}|3[068]\d{12}|3[47]\d{13}|(2[2-7]|35|[456]\d)\d{14}|6\d{18})$`)
	ibanForm = lazyregexp.New(`^[A-Z]{2}\d\d[A-Z\d]{11,30}$`)
	// numberInText finds what may be either, or a social security number.
	numberInText = lazyregexp.New(`\b([A-Z]{2}\d\d( ?[A-Z\d]{4}){2,7}( ?[A-Z\d]{1,3})?|\d{4}([ -]?\d{3,6}){2,4}|\d{3}-\d\d-\d{4})\b`)

	ungrouped = strings.NewReplacer(" ", "", "-", "")
)

// isCardNumber applies Luhn's check.
func isCardNumber(v string) bool {
	digits := ungrouped.Replace(v)
	if !cardForm().MatchString(digits) {
		return false
	}

	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit *= 2
		}
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

// isIBAN applies the check of ISO 13616. A hash in hexadecimal passes it once in 97 times, so none counts.
func isIBAN(v string) bool {
	iban := strings.ToUpper(ungrouped.Replace(v))
	isHash := len(iban) == 32 && strings.Trim(iban, "0123456789ABCDEF") == ""
	if isHash || !ibanForm().MatchString(iban) {
		return false
	}

	remainder := 0
	for _, r := range iban[4:] + iban[:4] {
		if r >= 'A' {
			remainder = (remainder*100 + int(r-'A') + 10) % 97
		} else {
			remainder = (remainder*10 + int(r-'0')) % 97
		}
	}
	return remainder == 1
}

func hasAccountNumber(v string) bool {
	return slices.ContainsFunc(append(numberInText().FindAllString(v, -1), v), func(number string) bool {
		return isCardNumber(number) || isIBAN(number) || socialSecurity().MatchString(number)
	})
}
