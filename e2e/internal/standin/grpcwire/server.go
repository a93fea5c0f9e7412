// Package grpcwire serves gRPC with its messages left encoded. A stand-in reads and writes the few
// fields that matter, so that the project needs no copy of anyone's service definition.
package grpcwire

import (
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"
)

// Serve passes every call to handle, in the background, until the listener is closed. Any TLS ends in the listener.
func Serve(listener net.Listener, handle grpc.StreamHandler) {
	server := grpc.NewServer(
		grpc.UnknownServiceHandler(handle),
		grpc.ForceServerCodec(Codec{}),
		// How often a client may ping is up to the real server, so the stand-in sets no limit.
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Nanosecond, PermitWithoutStream: true}),
	)
	go func() {
		_ = server.Serve(listener)
		server.Stop()
	}()
}

// Codec takes and gives each message as a []byte.
type Codec struct{}

// Name implements encoding.Codec.
func (Codec) Name() string { return "proto" }

// Marshal implements encoding.Codec.
func (Codec) Marshal(message any) ([]byte, error) { return message.([]byte), nil }

// Unmarshal implements encoding.Codec.
func (Codec) Unmarshal(data []byte, message any) error {
	*message.(*[]byte) = data
	return nil
}
