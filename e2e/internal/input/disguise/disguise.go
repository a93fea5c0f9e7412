// Package disguise makes up values that parse as a user's secrets do, so that KEDA never has to
// be given the secrets themselves.
package disguise

import (
	"crypto"
	"crypto/sha256"
	"math/rand/v2"
	"strings"
)

// Secret is one value to disguise.
type Secret struct {
	// Place says where the value stands. The disguise is drawn from the place and from the value's
	// shape, never from its text, so it cannot be used to test a guess.
	Place string
	Value string
	// IsPassword marks a value that is secret even if it reads like a setting, as "4711" does.
	IsPassword bool
	// HasReferences marks a value in which $(NAME) stands for a variable.
	HasReferences bool
	// UnlocksKey marks a password that an encrypted private key may need.
	UnlocksKey bool
}

// All returns a disguise for each secret. Equal values share the disguise of the first of them,
// and different values get different ones. A setting, such as "enable", stays as it is.
func All(secrets []Secret) []string {
	d := &disguiser{
		byValue: map[string]string{}, taken: map[string]bool{}, withReferences: map[string]bool{},
		keys: map[string]crypto.Signer{}, takenKeys: map[string]bool{}, blocks: map[string][]byte{},
	}
	for _, secret := range secrets {
		if secret.isSetting() {
			d.taken[secret.Value] = true
		}
		if secret.HasReferences {
			d.withReferences[secret.Value] = true
		}
	}
	// A key is encrypted with its password's disguise, so those come first.
	for _, secret := range secrets {
		if secret.UnlocksKey {
			d.addKeyPassword(secret.Value, d.disguise(secret))
		}
	}
	disguises := make([]string, len(secrets))
	for i, secret := range secrets {
		disguises[i] = d.disguise(secret)
	}
	return disguises
}

// isSetting reports a value that decides what KEDA does, and so must stay as it is.
func (s Secret) isSetting() bool {
	value := strings.TrimSpace(s.Value)
	return isSwitch(value) || !s.IsPassword && (isModeList(value) || smallNumber.MatchString(value))
}

// disguiser remembers what it has made up, to keep equal things equal and the others apart.
type disguiser struct {
	// byValue holds the disguise of each original. taken holds the texts that no other value may get.
	byValue map[string]string
	taken   map[string]bool
	// withReferences holds the originals in which $(NAME) must stay.
	withReferences map[string]bool

	// keys holds the made-up private keys, by the original's public key.
	keys      map[string]crypto.Signer
	takenKeys map[string]bool
	// blocks holds the made-up contents of PEM blocks, by the original's.
	blocks       map[string][]byte
	keyPasswords []keyPassword
}

// drawBudget bounds, in bytes, the drawing for one value. Only short values need many draws.
const drawBudget = 20_000

func (d *disguiser) disguise(secret Secret) string {
	if secret.isSetting() {
		return secret.Value
	}
	disguise, known := d.byValue[secret.Value]
	if known {
		return disguise
	}
	// It draws until the disguise is new, and the same parsers accept it as accept the original.
	random := randomFor(secret.Place)
	want := parsersOf(secret.Value)
	for range 4 + drawBudget/(len(secret.Value)+1) {
		disguise = d.draw(random, secret.Value)
		if !d.taken[disguise] && parsersOf(disguise) == want {
			break
		}
	}
	// A shape as small as one letter can run out of values.
	for d.taken[disguise] {
		disguise += string(pick(random, digits))
	}
	d.byValue[secret.Value] = disguise
	d.taken[disguise] = true
	return disguise
}

// draw makes up one candidate. Binary data, base64 and PEM blocks each keep their own form.
func (d *disguiser) draw(random *rand.Rand, value string) string {
	if isBinary(value) {
		return string(randomBytes(random, len(value)))
	}
	wrapped, isWrapped := unwrapBase64(value)
	if isWrapped {
		return wrapped.rewrap(drawText(random, wrapped.label, false), d.draw(random, wrapped.text))
	}
	hasReferences := d.withReferences[value]
	var disguise strings.Builder
	copied := 0
	for _, span := range pemBlock.FindAllStringIndex(value, -1) {
		block, parses := d.drawPEM(random, value[span[0]:span[1]])
		if parses {
			disguise.WriteString(drawText(random, value[copied:span[0]], hasReferences))
			disguise.WriteString(block)
			copied = span[1]
		}
	}
	disguise.WriteString(drawText(random, value[copied:], hasReferences))
	return disguise.String()
}

func randomFor(place string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(place))))
}

func randomBytes(random *rand.Rand, length int) []byte {
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}
