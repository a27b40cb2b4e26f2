package identity

import (
	"errors"
	"fmt"
	"strings"
)

// claims are whatever the provider chose to say.
type claims map[string]any

// find returns a claim, or nil. Its name may lead into objects, whose keys may hold dots themselves:
// realm_access.roles, or resource_access.picket.example.roles.
func (c claims) find(name string) any {
	if value := c[name]; value != nil {
		return value
	}

	for i := range len(name) {
		inner, isObject := c[name[:i]].(map[string]any)
		if name[i] != '.' || !isObject {
			continue
		}
		if value := claims(inner).find(name[i+1:]); value != nil {
			return value
		}
	}
	return nil
}

// values returns what a claim holds, as text.
func (c claims) values(name string) (values []string) {
	switch value := c.find(name).(type) {
	case nil:
	case []any:
		for _, item := range value {
			values = append(values, fmt.Sprint(item))
		}
	default:
		values = []string{fmt.Sprint(value)}
		if name == "scope" || name == "scp" {
			return strings.Fields(values[0])
		}
	}
	return values
}

// isLeftOut reports whether the provider says that it has a claim, and that the token lacks it.
// Entra ID does so for a user in too many groups.
func (c claims) isLeftOut(name string) bool {
	isAnnounced := c.find("_claim_names."+name) != nil || (name == "groups" && c["hasgroups"] == true)
	return isAnnounced && c.find(name) == nil
}

// checkUser fails unless a claim plainly names one user.
func (c claims) checkUser(name string) error {
	if user, _ := c.find(name).(string); user == "" {
		return fmt.Errorf("the claim %s is missing, or is not one text", name)
	}
	if name == "email" && fmt.Sprint(c["email_verified"]) == "false" {
		return errors.New("the provider has not verified the claim email")
	}
	return nil
}
