package plaintext_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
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
		"a command":       {"::error::a\n\u00a0::add-mask::b", "\\x3a:error::a \u00a0\\x3a:add-mask::b", "\\x3a:error::a\n\u00a0\\x3a:add-mask::b"},
		"older commands":  {"a###[error]b ##vso[c]", `a#\x23#[error]b \x23#vso[c]`, `a#\x23#[error]b \x23#vso[c]`},
		"no command":      {"::1 [::1]:80 arn:aws:iam::role ## [", "::1 [::1]:80 arn:aws:iam::role ## [", "::1 [::1]:80 arn:aws:iam::role ## ["},
		"not UTF-8":       {"\x9b2J", "\ufffd2J", "\ufffd2J"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.line, plaintext.Line(c.text))
			assert.Equal(t, c.block, plaintext.Block(c.text))
			assert.Equal(t, c.block, plaintext.Block(c.block), "a second pass changes nothing")
		})
	}
}

func TestNoTextStartsACommand(t *testing.T) {
	pieces := []string{":", "::", "#", "##", "[", "error", " ", "\t", "\n", "\r", "\u3000", "1", `\`}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range 8 {
			text += pieces[random.IntN(len(pieces))]
		}
		for word := range strings.FieldsSeq(plaintext.Block(text)) {
			require.False(t, strings.HasPrefix(word, "::error") || strings.Contains(word, "##["), "%q", text)
		}

		encoded, err := json.Marshal(text)
		require.NoError(t, err)
		safe := plaintext.JSON(encoded)
		require.NotContains(t, string(safe), "##[")
		require.JSONEq(t, string(encoded), string(safe))
	}
}
