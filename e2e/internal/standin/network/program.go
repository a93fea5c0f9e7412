package network

import (
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/pki"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// The stand-ins are this executable, started again with DirVariable set. That directory holds these files.
const (
	DirVariable = "KEDA_COMPAT_STAND_INS"
	// AuthorityFile, with .crt and .key, is the authority that KEDA trusts.
	AuthorityFile = "stand-in-ca"
	// LoadFile lets the user of a cluster that was kept set the load.
	LoadFile = "load"
	// SocketFile takes a Client's calls.
	SocketFile = "stand-ins.sock"

	loadFilePause = 500 * time.Millisecond
)

// Main turns this process into the stand-ins, and never returns, if it was started as them.
func Main() {
	if dir := os.Getenv(DirVariable); dir != "" {
		fmt.Fprintln(os.Stderr, run(dir))
		os.Exit(1)
	}
}

func run(dir string) error {
	// A socket's path must be short.
	if err := os.Chdir(dir); err != nil {
		return err
	}
	authority, err := pki.Load(AuthorityFile)
	if err != nil {
		return err
	}
	network := newNetwork(authority)
	server := rpc.NewServer()
	if err := server.Register(network); err != nil {
		return err
	}
	// Without a resolv.conf, this is where Go's resolver asks.
	dns, err := net.ListenPacket("udp4", "127.0.0.1:53")
	if err != nil {
		return err
	}
	control, err := net.Listen("unix", SocketFile)
	if err != nil {
		return err
	}
	go serveDNS(dns, network.resolve)
	go followLoadFile(network)
	server.Accept(control)
	return errors.New("the control socket has closed")
}

func followLoadFile(network *Network) {
	for range time.Tick(loadFilePause) {
		text, err := os.ReadFile(LoadFile)
		if err != nil {
			continue
		}
		// The user may be half-way through writing the file, so anything but one load is passed over.
		loads, _ := standin.ParseLoads(string(text))
		if len(loads) == 1 && loads[0] != network.currentLoad() {
			_ = network.SetLoad(loads[0], nil)
		}
	}
}
