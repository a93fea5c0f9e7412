//go:build !linux

package sandbox

import (
	"errors"
	"syscall"
)

func supervisorAttributes(bool) *syscall.SysProcAttr { return nil }
func childAttributes(string) *syscall.SysProcAttr    { return nil }
func prepareNamespaces() error                       { return errors.ErrUnsupported }
func makeRoot([]string) (string, error)              { return "", errors.ErrUnsupported }
