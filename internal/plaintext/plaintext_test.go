package plaintext_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/internal/plaintext"
)

func TestUntrustedText(t *testing.T) {
	for name, c := range map[string]struct{ text, line, block string }{
		"ordinary":        {`naïve "値" \ 'x'`, `naïve "値" \ 'x'`, `naïve "値" \ 'x'`},
		"line breaks":     {"a\r\nb\n\tc", "a b  c", "a\nb\n\tc"},
		"colour":          {"\x1b[31mred", `\x1b[31mred`, `\x1b[31mred`},
		"window title":    {"\x1b]0;x\a", `\x1b]0;x\a`, `\x1b]0;x\a`},
		"overwriting":     {"bad\rok\b\x7f\x00", `bad\rok\b\x7f\x00`, `bad\rok\b\x7f\x00`},
		"8-bit controls":  {"\u009b2J", `\u009b2J`, `\u009b2J`},
		"bidi, separator": {"a\u202eb\u2066\u2028", `a\u202eb\u2066\u2028`, `a\u202eb\u2066\u2028`},
		"not UTF-8":       {"\x9b2J", "\ufffd2J", "\ufffd2J"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.line, plaintext.Line(c.text))
			assert.Equal(t, c.block, plaintext.Block(c.text))
			assert.Equal(t, c.block, plaintext.Block(c.block), "a second pass changes nothing")
		})
	}
}
