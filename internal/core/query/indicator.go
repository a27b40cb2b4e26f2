package query

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
)

const longestIndicator = 2000

// An Indicator is something to look for under all its usual spellings: an address or a
// network, a hash, an account, a pseudonym, or the name of a host, a domain or anything else.
type Indicator struct {
	// Value is what was meant: refanged, and of a URL only the host.
	Value string
	// Network is valid only for an address or a network.
	Network netip.Prefix

	form indicatorForm
	// name is folded. For an account it is what stands beside the realm.
	name, realm string
}

type indicatorForm int

const (
	bareName   indicatorForm = iota // web01, alice
	dottedName                      // web01.corp.example, evil.example, alice.smith
	downLevel                       // CORP\alice
	principal                       // alice@corp.example
	hash
	address
	pseudonym
)

var (
	hashForm      = lazyregexp.New(`^[0-9a-f]{32,128}$`)
	labelsForm    = lazyregexp.New(`^[\pL\pN_-]+(\.[\pL\pN_-]+)*\.?$`)
	downLevelForm = lazyregexp.New(`^((?:nt )?[\pL\pN_.-]+)\\([^\\/:@]+)$`)
	principalForm = lazyregexp.New(`^([^\s\\/:@]+)@([\pL\pN_.-]+)$`)

	// Reports write indicators so that nobody can click them.
	defanged = strings.NewReplacer("[.]", ".", "(.)", ".", "{.}", ".", "[dot]", ".", "(dot)", ".",
		"[:]", ":", "[://]", "://", "[@]", "@", "[at]", "@", "(at)", "@")
)

// ReadIndicator tells from a value's form what it may be.
func ReadIndicator(value string) (Indicator, error) {
	if len(value) > longestIndicator {
		return Indicator{}, refusal.New(refusal.OverLimit,
			"%d bytes is over the limit of %d. Send one address, host, user, domain or hash.",
			len(value), longestIndicator)
	}

	value = defanged.Replace(strings.TrimSpace(value))
	if _, rest, isURL := strings.Cut(value, "://"); isURL {
		authority, _, _ := strings.Cut(rest, "/")
		u, err := url.Parse("//" + authority)
		if err != nil || u.Hostname() == "" {
			return Indicator{}, invalid("%s is a URL without a host. Send the host.", refusal.Quote(value))
		}
		value = u.Hostname()
	}

	if addr, ok := StoredAddress(value); ok {
		return Indicator{Value: addr.String(), Network: netip.PrefixFrom(addr, addr.BitLen()), form: address}, nil
	}
	if network, ok := parseNetwork(value); ok {
		return Indicator{Value: value, Network: network, form: address}, nil
	}
	return readName(value)
}

func readName(value string) (Indicator, error) {
	switch {
	case strings.ContainsAny(value, "*\x00") || !strings.ContainsFunc(value, isWordRune):
		return Indicator{}, invalid("send one whole address, host, user, domain or hash, not a pattern. " +
			"For part of a value, use count_events with a contains filter.")
	case strings.Trim(value, "0123456789./") == "" && strings.Count(value, ".") >= 2:
		return Indicator{}, invalid("%s is not an address. Send a whole one, or CIDR such as 10.0.0.0/24.",
			refusal.Quote(value))
	}

	name := Fold(value)
	if lower := strings.ToLower(value); veil.IsPseudonym(lower) {
		return Indicator{Value: lower, form: pseudonym, name: lower}, nil
	}
	if parts := downLevelForm().FindStringSubmatch(name); parts != nil {
		return Indicator{Value: value, form: downLevel, realm: parts[1], name: parts[2]}, nil
	}
	if parts := principalForm().FindStringSubmatch(name); parts != nil {
		return Indicator{Value: value, form: principal, name: parts[1], realm: parts[2]}, nil
	}

	in := Indicator{Value: value, name: name}
	switch {
	case hashForm().MatchString(name):
		in.form = hash
	case labelsForm().MatchString(name):
		in.name = strings.TrimSuffix(name, ".")
		if strings.Contains(in.name, ".") {
			in.form = dottedName
		}
	}
	return in, nil
}

// IsPseudonym reports whether the indicator stands for a masked value.
func (in Indicator) IsPseudonym() bool { return in.form == pseudonym }

// Entities returns the kinds of thing that the indicator may be. A pseudonym does not tell.
func (in Indicator) Entities() []catalog.Entity {
	switch in.form {
	case address:
		return []catalog.Entity{catalog.IP}
	case hash:
		return []catalog.Entity{catalog.Hash}
	case downLevel, principal:
		return []catalog.Entity{catalog.User}
	case pseudonym:
		return nil
	case bareName, dottedName:
	}
	return []catalog.Entity{catalog.Host, catalog.User, catalog.Domain, catalog.Hash}
}

// needles returns folded texts of which one is in every value that holds the indicator, its short form aside.
func (in Indicator) needles() []string {
	switch in.form {
	case address:
		return []string{addressNeedle(in.Network)}
	case principal:
		realm := firstLabel(in.realm)
		return []string{in.name + "@" + realm, realm + `\` + in.name, in.realm + `\` + in.name}
	case hash:
		const tellingDigits = 12
		return []string{in.name[:tellingDigits]}
	case bareName, dottedName, downLevel, pseudonym:
	}
	return []string{in.name}
}

// addressNeedle returns what all spellings of a network's addresses share.
func addressNeedle(network netip.Prefix) string {
	if network.Addr().Is4() {
		if network.IsSingleIP() {
			return network.Addr().String()
		}
		octets := strings.Split(network.Addr().String(), ".")
		return strings.Join(octets[:network.Bits()/8], ".") + "."
	}

	// Zeros may be left out anywhere, so only one group is certain. The later ones tell most.
	needle := ":"
	bytes := network.Addr().As16()
	for i := 0; i+2 <= network.Bits()/8; i += 2 {
		group := int64(bytes[i])<<8 | int64(bytes[i+1])
		if digits := strconv.FormatInt(group, 16); group != 0 && len(digits) >= len(needle) {
			needle = digits
		}
	}
	return needle
}

// shortForm returns the name without its domain, if as a field's whole value that means the same.
// Elsewhere it would be too common: mail is not mail.evil.example.
func (in Indicator) shortForm(f *catalog.Field) (string, bool) {
	switch in.form {
	case principal:
		return in.name, f.Entity == catalog.User
	case dottedName:
		_, isPublic := publicsuffix.PublicSuffix(in.name)
		isInternalHost := !isPublic && strings.Count(in.name, ".") >= 2
		return firstLabel(in.name), f.Entity == catalog.Host || isInternalHost
	case bareName, downLevel, hash, address, pseudonym:
	}
	return "", false
}

func firstLabel(name string) string {
	label, _, _ := strings.Cut(name, ".")
	return label
}
