package workloadproxy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"k8s.io/client-go/rest"
)

// configVariable holds a Config. The proxy is this executable, started again with it set.
const configVariable = "KEDA_COMPAT_WORKLOAD_PROXY"

// Config is where the proxy listens and leads, and the files of the certificates on both sides.
type Config struct {
	Address, APIServerAddress        string
	CertFile, KeyFile, AuthorityFile string
}

// Environment returns the variables that turn this executable into the proxy.
func (c Config) Environment() []string {
	text, _ := json.Marshal(c) // Strings always marshal.
	return []string{configVariable + "=" + string(text), "GOMAXPROCS=1"}
}

// Main turns this process into the proxy, and never returns, if it was started as that.
func Main() {
	if text := os.Getenv(configVariable); text != "" {
		fmt.Fprintln(os.Stderr, run(text))
		os.Exit(1)
	}
}

func run(text string) error {
	var config Config
	if err := json.Unmarshal([]byte(text), &config); err != nil {
		return err
	}
	transport, err := rest.TransportFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAFile: config.AuthorityFile}})
	if err != nil {
		return err
	}
	handler, err := newHandler(&url.URL{Scheme: "https", Host: config.APIServerAddress}, transport)
	if err != nil {
		return err
	}
	server := http.Server{Addr: config.Address, Handler: handler, ReadHeaderTimeout: time.Minute}
	return server.ListenAndServeTLS(config.CertFile, config.KeyFile)
}
