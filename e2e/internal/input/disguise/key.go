package disguise

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"math/rand/v2"
	"sync"

	"filippo.io/keygen"
)

const rsaBits = 2048

var errUnknownAlgorithm = errors.New("unknown algorithm")

// keyFor returns the made-up key for a real one, so that a certificate and a key match exactly
// when the originals do.
func (d *disguiser) keyFor(random *rand.Rand, original crypto.PublicKey) (crypto.Signer, error) {
	id, err := x509.MarshalPKIXPublicKey(original)
	if err != nil {
		return nil, err
	}
	for d.keys[string(id)] == nil {
		key, err := d.drawKey(random, original)
		if err != nil {
			return nil, err
		}
		drawnID, err := x509.MarshalPKIXPublicKey(key.Public())
		if err != nil {
			return nil, err
		}
		if !d.takenKeys[string(drawnID)] {
			d.takenKeys[string(drawnID)] = true
			d.keys[string(id)] = key
		}
	}
	return d.keys[string(id)], nil
}

// drawKey returns a key of the original's algorithm. It uses keygen, because the standard
// library's generators cannot be made to give the same key on each run.
func (d *disguiser) drawKey(random *rand.Rand, original crypto.PublicKey) (crypto.Signer, error) {
	seed := randomBytes(random, ed25519.SeedSize)
	switch original := original.(type) {
	case *rsa.PublicKey:
		return rsaKeyFrom(seed)
	case *ecdsa.PublicKey:
		return keygen.ECDSA(original.Curve, seed)
	case ed25519.PublicKey:
		return ed25519.NewKeyFromSeed(seed), nil
	}
	return nil, errUnknownAlgorithm
}

// rsaKeys holds the keys made so far, by their seeds. An RSA key is slow to make, and the same
// Secret is disguised again for each object that uses it.
var rsaKeys sync.Map

func rsaKeyFrom(seed []byte) (*rsa.PrivateKey, error) {
	if key, known := rsaKeys.Load(string(seed)); known {
		return key.(*rsa.PrivateKey), nil
	}
	key, err := keygen.RSA(rsaBits, seed)
	if err == nil {
		rsaKeys.Store(string(seed), key)
	}
	return key, err
}

// MadeUpKey returns an RSA key as PEM, for an input that lacks one. It is the same on each run, and so is no secret.
func MadeUpKey() string {
	key, _ := rsaKeyFrom(make([]byte, ed25519.SeedSize)) // Only a seed that is too short fails.
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
}
