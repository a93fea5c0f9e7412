package external

import (
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"
)

// newGRPCServer returns a server that passes every call to handle, with its messages as bytes.
func newGRPCServer(handle grpc.StreamHandler) *grpc.Server {
	return grpc.NewServer(
		grpc.UnknownServiceHandler(handle),
		grpc.ForceServerCodec(bytesCodec{}),
		// How often a client may ping is up to the real scaler, so the stand-in sets no limit.
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Nanosecond, PermitWithoutStream: true}),
	)
}

// bytesCodec leaves messages encoded. The few fields that matter are read and written in
// messages.go, so that the project needs no copy of KEDA's service definition.
type bytesCodec struct{}

func (bytesCodec) Name() string { return "proto" }

func (bytesCodec) Marshal(message any) ([]byte, error) { return message.([]byte), nil }

func (bytesCodec) Unmarshal(data []byte, message any) error {
	*message.(*[]byte) = data
	return nil
}
