package kube

import (
	"context"
	"slices"
)

// warningCode is the only one that Kubernetes gives to a Warning header.
const warningCode = 299

// Warnings holds the distinct texts of the Warning headers of some requests.
type Warnings struct {
	Texts []string
}

type warningsKey struct{}

// CollectWarnings returns a context whose requests add to the Warnings. They must be sent one at a time.
func CollectWarnings(ctx context.Context) (context.Context, *Warnings) {
	warnings := new(Warnings)
	return context.WithValue(ctx, warningsKey{}, warnings), warnings
}

// warningHandler drops the warnings that nobody collects, which client-go would print.
type warningHandler struct{}

func (warningHandler) HandleWarningHeaderWithContext(ctx context.Context, code int, _, text string) {
	warnings, collected := ctx.Value(warningsKey{}).(*Warnings)
	if collected && code == warningCode && text != "" && !slices.Contains(warnings.Texts, text) {
		warnings.Texts = append(warnings.Texts, text)
	}
}
