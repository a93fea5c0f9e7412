package disguise

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"
)

var pemBlock = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]+-----[^-]*-----END [A-Z0-9 ]+-----`)

// drawPEM returns a made-up certificate or key in place of one that parses. Any other block is
// text to the caller, and so stays broken in the same way.
func (d *disguiser) drawPEM(random *rand.Rand, text string) (string, bool) {
	lineEnd := "\n"
	switch {
	case strings.Contains(text, "\r\n"):
		lineEnd = "\r\n"
	case strings.Contains(text, `\n`):
		// It stands in a JSON string, as a service account's key does.
		lineEnd = `\n`
		err := json.Unmarshal([]byte(`"`+text+`"`), &text)
		if err != nil {
			return "", false
		}
	}
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return "", false
	}
	content, known := d.blocks[string(block.Bytes)]
	if !known {
		content = d.drawContent(random, block.Bytes)
		d.blocks[string(block.Bytes)] = content
	}
	if content == nil {
		return "", false
	}
	drawn := string(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: content}))
	return strings.ReplaceAll(strings.TrimSpace(drawn), "\n", lineEnd), true
}

// drawFunc returns made-up content for a PEM block, or an error if the block is not of its format.
type drawFunc func(random *rand.Rand, der []byte) ([]byte, error)

// drawContent goes by what a block holds and not by its label, as crypto/tls does. It returns nil
// for what it cannot parse.
func (d *disguiser) drawContent(random *rand.Rand, der []byte) []byte {
	for _, draw := range []drawFunc{
		d.drawCertificate,
		drawPrivateKey(d, x509.ParsePKCS8PrivateKey, x509.MarshalPKCS8PrivateKey),
		drawPrivateKey(d, x509.ParsePKCS1PrivateKey, marshalPKCS1),
		drawPrivateKey(d, x509.ParseECPrivateKey, x509.MarshalECPrivateKey),
		d.drawPublicKey,
		d.drawEncryptedKey,
	} {
		content, err := draw(random, der)
		if err == nil {
			return content
		}
	}
	return nil
}

// issuerKey signs every made-up certificate. Ed25519 signs without randomness, so a certificate is
// the same on each run.
var issuerKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))

func (d *disguiser) drawCertificate(random *rand.Rand, der []byte) ([]byte, error) {
	original, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	key, err := d.keyFor(random, original.PublicKey)
	if err != nil {
		return nil, err
	}
	name := pkix.Name{CommonName: "disguise"}
	template := &x509.Certificate{
		SerialNumber: big.NewInt(random.Int64()), Subject: name, IsCA: original.IsCA, BasicConstraintsValid: true,
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC),
	}
	return x509.CreateCertificate(nil, template, &x509.Certificate{Subject: name}, key.Public(), issuerKey)
}

// drawPrivateKey returns the drawFunc for one format of private key.
func drawPrivateKey[Key any](d *disguiser, parse func([]byte) (Key, error), marshal func(Key) ([]byte, error)) drawFunc {
	return func(random *rand.Rand, der []byte) ([]byte, error) {
		parsed, err := parse(der)
		if err != nil {
			return nil, err
		}
		original, canSign := any(parsed).(crypto.Signer)
		if !canSign {
			return nil, errUnknownAlgorithm
		}
		key, err := d.keyFor(random, original.Public())
		if err != nil {
			return nil, err
		}
		// The made-up key has the original's algorithm, and so its type.
		return marshal(key.(Key))
	}
}

func marshalPKCS1(key *rsa.PrivateKey) ([]byte, error) { return x509.MarshalPKCS1PrivateKey(key), nil }

func (d *disguiser) drawPublicKey(random *rand.Rand, der []byte) ([]byte, error) {
	original, err := x509.ParsePKIXPublicKey(der)
	if err != nil {
		return nil, err
	}
	key, err := d.keyFor(random, original)
	if err != nil {
		return nil, err
	}
	return x509.MarshalPKIXPublicKey(key.Public())
}
