package synth

import (
	"fmt"
	"net/http"
	"time"
)

type route struct {
	service, domain, method, path string
	millis, bytes                 int // typical
}

var routes = []route{
	{"web-shop", "shop.example.com", "GET", "/", 30, 18000},
	{"web-shop", "shop.example.com", "GET", "/products/#", 55, 26000},
	{"search", "shop.example.com", "GET", "/search", 140, 9000},
	{"mobile-api", "api.example.com", "GET", "/v2/feed", 70, 5200},
	{"checkout", "shop.example.com", "POST", "/basket", 80, 900},
	{"identity", "login.example.com", "POST", "/login", 210, 600},
	{"checkout", "shop.example.com", "GET", "/orders/#", 90, 4100},
	{"payments-api", "api.example.com", "POST", "/v2/payments", 480, 420},
}

var browsers = []string{
	"Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/131.0",
	"Mozilla/5.0 (iPhone; CPU iPhone OS 18_1) Safari/604.1",
	"Mozilla/5.0 (X11; Linux x86_64) Firefox/133.0",
	"ExampleShop/4.2 (Android 15)",
}

func (c *Company) web(r random, d time.Time) []Event {
	var events []Event
	for range c.volume(r, d, 420, 540) {
		events = append(events, c.visit(r, r.moment(d, shoppingHours)))
	}

	for range c.volume(r, d, 25, 25) {
		probe := routes[0]
		probe.path = pickEarly(r, []string{"/.env", "/wp-login.php", "/.git/config", "/admin", "/phpmyadmin/"})
		e := c.request(r, r.moment(d, allHours), probe, http.StatusNotFound)
		e.Source = scanner(r)
		e.UserAgent = userAgent{pick(r, []string{"curl/8.5.0", "python-requests/2.32"})}
		events = append(events, e)
	}

	if c.daysAgo(d) == 6 { // twenty minutes in which payments time out
		slow := routes[len(routes)-1]
		slow.millis = 15000
		for range 60 {
			e := c.request(r, d.Add(clock(18, 20, r.IntN(1200))), slow, http.StatusGatewayTimeout)
			e.Source = customerAddress(r.IntN(customers))
			e.UserAgent = userAgent{pickEarly(r, browsers)}
			events = append(events, e)
		}
	}
	return events
}

const customers = 300

func (c *Company) visit(r random, at time.Time) Event {
	status := http.StatusOK
	if r.oneIn(8) {
		status = pickEarly(r, []int{304, 302, 404, 401, 500, 503})
	}
	e := c.request(r, at, pickEarly(r, routes), status)

	n := r.IntN(customers)
	e.Source = customerAddress(n)
	e.UserAgent = userAgent{browsers[n%len(browsers)]}
	if !r.oneIn(3) {
		// The address must not follow from the name, or masking it would hide nothing.
		tag := digest(fmt.Sprint(c.opts.Seed, n)).SHA256[:6]
		e.User = user{Name: fmt.Sprintf("cust%04d", n), Email: "shopper." + tag + "@example.org"}
	}
	if r.oneIn(190) {
		e.Labels = labels{fmt.Sprintf("fake_token_%016x", r.Uint64())}
	}
	return e
}

func (c *Company) request(r random, at time.Time, to route, status int) Event {
	path := r.fill(to.path)
	at = at.Add(r.millis())
	took := time.Duration(r.between(to.millis*500, to.millis*2000)) * time.Microsecond

	e := Event{
		Time:    at,
		Message: fmt.Sprintf("%s %s %d", to.method, path, status),
		Event:   eventDetails{Outcome: "success", Duration: took},
		Host:    host{Name: pick(r, c.byService[to.service]).Hostname},
		Service: service{Name: to.service},
		URL:     location{to.domain, path},
		Trace:   trace{r.traceID()},
	}

	e.HTTP.Version = pickEarly(r, []string{"2", "1.1"})
	e.HTTP.Request.Method = to.method
	e.HTTP.Response.StatusCode = status
	e.HTTP.Response.Bytes = r.between(to.bytes/2, to.bytes*3/2)
	if status != http.StatusOK {
		e.HTTP.Response.Bytes = r.between(150, 400)
	}
	if status >= http.StatusBadRequest {
		e.Event.Outcome = "failure"
	}
	return e
}
