package synth

var teamNames = []string{"platform", "network", "data", "payments", "storefront", "identity", "security", "corporate-it"}

var environments = [...]struct {
	name, short string
	subnet      byte
	sites       []string
}{
	{"prod", "prod", 20, []string{"dc-east", "dc-west"}},
	{"staging", "stg", 40, []string{"dc-west", "cloud-1"}},
	{"dev", "dev", 50, []string{"cloud-1"}},
}

// servicePlan is the part of a service that no seed changes.
type servicePlan struct {
	name, prefix, team string
	tier               int
	hosts              [len(environments)]int
	restricted         int // how many of the production hosts
	purpose, role      string
	needs              string
}

var servicePlans = []servicePlan{
	{"remote-access", "jump", "network", 1, [3]int{4, 2, 0}, 0, "SSH entry for staff", "SSH bastion", "identity dns"},
	{"customer-db", "db", "data", 1, [3]int{10, 4, 3}, 6, "Customer records", "Database server", "secrets dns"},
	{"payments-api", "pay", "payments", 1, [3]int{14, 6, 5}, 2, "Card payments", "Payment API node", "customer-db secrets message-queue"},
	{"checkout", "cart", "storefront", 1, [3]int{12, 5, 5}, 0, "Baskets and orders", "Checkout node", "payments-api inventory"},
	{"web-shop", "web", "storefront", 1, [3]int{20, 8, 8}, 0, "The public shop", "Web server", "checkout search identity"},
	{"identity", "idp", "identity", 1, [3]int{8, 3, 3}, 0, "Sign-in for staff and customers", "Identity provider", "secrets dns"},
	{"secrets", "vault", "security", 1, [3]int{3, 2, 1}, 3, "Keys and credentials", "Key store", "dns"},
	{"dns", "dns", "network", 1, [3]int{5, 2, 0}, 0, "Name resolution", "Resolver", ""},
	{"message-queue", "mq", "platform", 1, [3]int{8, 3, 3}, 0, "Events between services", "Message broker", "dns"},
	{"inventory", "inv", "storefront", 2, [3]int{8, 4, 4}, 0, "Stock levels", "Inventory node", "message-queue"},
	{"search", "srch", "storefront", 2, [3]int{9, 3, 3}, 0, "Product search", "Search node", "inventory"},
	{"mobile-api", "mob", "storefront", 2, [3]int{8, 4, 4}, 0, "Back end of the apps", "Mobile API node", "web-shop identity"},
	{"billing", "bill", "payments", 2, [3]int{6, 3, 3}, 0, "Invoices and refunds", "Billing worker", "payments-api notifications"},
	{"support-desk", "help", "corporate-it", 2, [3]int{4, 2, 1}, 0, "Customer tickets", "Help desk node", "customer-db identity"},
	{"notifications", "ntfy", "platform", 2, [3]int{4, 2, 2}, 0, "Messages to customers", "Notification worker", "message-queue"},
	{"backup", "bak", "platform", 2, [3]int{3, 1, 0}, 0, "Nightly backups", "Backup server", "secrets"},
	{"monitoring", "mon", "platform", 2, [3]int{6, 2, 1}, 0, "Metrics and alerts", "Metrics collector", "dns"},
	{"analytics", "etl", "data", 3, [3]int{8, 3, 6}, 0, "Sales reports", "Batch worker", "customer-db billing"},
	{"ci", "ci", "platform", 3, [3]int{6, 2, 8}, 0, "Builds and deployments", "Build runner", "identity secrets"},
	{"wiki", "wiki", "corporate-it", 3, [3]int{2, 1, 1}, 0, "Internal documentation", "Wiki server", "identity"},
}

// classify gives the classification of a service's nth host, from 0, in an environment.
func (p servicePlan) classify(environment string, n int) string {
	switch {
	case environment != "prod" || p.tier == 3:
		return "internal"
	case n < p.restricted:
		return "restricted"
	case p.name == "web-shop":
		return "public"
	default:
		return "confidential"
	}
}
