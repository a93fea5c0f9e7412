package artifact

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAClientsComplaintNamesNoPathOrMirror(t *testing.T) {
	const complaint = "example.com/m@v1.0.0: reading https://me:secret@mirror.example/m.zip: 403 Forbidden\n"
	assert.Equal(t, "example.com/m@v1.0.0: reading <mirror>/m.zip: 403 Forbidden", lastLines("go: downloading example.com/m v1.0.0\n"+
		"/home/me/go/pkg/mod/keda@v2.0.0/a.go:9:2: "+complaint+"/home/me/go/pkg/mod/keda@v2.0.0/b.go:1:2: "+complaint))
}
