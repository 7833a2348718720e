package web

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"bt_executor/bt/monitor"
)

// policy lets the page run its own files and nothing else. Trusted types make it
// an error to put a string into the page as HTML.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard keeps other sites out: by their Origin, and by the Host that they would
// send after pointing a name of their own at this machine.
func guard(address monitor.Address, next http.Handler) http.Handler {
	names := []string{"localhost", strings.ToLower(address.Host)}
	if own, err := os.Hostname(); err == nil && !address.IsLoopback() {
		names = append(names, strings.ToLower(own), strings.ToLower(own)+".local")
	}
	knows := func(host string) bool {
		ip := net.ParseIP(host)
		return slices.Contains(names, host) || ip.IsLoopback() || ip != nil && !address.IsLoopback()
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case !knows(strings.ToLower((&url.URL{Host: r.Host}).Hostname())): // any port: it may be forwarded
			http.Error(w, "This host name is not served. Use localhost or the machine's IP address.", http.StatusForbidden)
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			http.Error(w, "Other sites may not read this view.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
