package disguise

import (
	"crypto"
	"encoding/asn1"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/youmark/pkcs8"
)

// maxDerivationWork keeps a damaged key from stalling the run, or from filling the memory.
const maxDerivationWork = 5_000_000

var errCannotDecrypt = errors.New("the key cannot be decrypted")

// keyPassword is a password that may open an encrypted key, and the password's own disguise.
type keyPassword struct{ original, disguise string }

func (d *disguiser) addKeyPassword(original, disguise string) {
	password := keyPassword{original, disguise}
	if !slices.Contains(d.keyPasswords, password) {
		d.keyPasswords = append(d.keyPasswords, password)
	}
}

// drawEncryptedKey returns a made-up key that opens with the disguise of the original's password.
func (d *disguiser) drawEncryptedKey(random *rand.Rand, der []byte) ([]byte, error) {
	if !isCheapToDecrypt(der) {
		return nil, errCannotDecrypt
	}
	for _, password := range d.keyPasswords {
		original, opens := decryptKey(der, password.original)
		if !opens {
			continue
		}
		key, err := d.keyFor(random, original.Public())
		if err != nil {
			return nil, err
		}
		// The key protects nothing, so it needs no salt, which would be new on each run.
		return pkcs8.MarshalPrivateKey(key, []byte(password.disguise), &pkcs8.Opts{
			KDFOpts: pkcs8.PBKDF2Opts{IterationCount: 2048, HMACHash: crypto.SHA256},
			Cipher:  fixedIV{pkcs8.AES256CBC, randomBytes(random, pkcs8.AES256CBC.IVSize())},
		})
	}
	return nil, errCannotDecrypt
}

// decryptKey uses the library that KEDA uses, so the same keys open. It panics on some damaged ones.
func decryptKey(der []byte, password string) (key crypto.Signer, opens bool) {
	defer func() { _ = recover() }()
	parsed, err := pkcs8.ParsePKCS8PrivateKey(der, []byte(password))
	if err != nil {
		return nil, false
	}
	key, opens = parsed.(crypto.Signer)
	return key, opens
}

// isCheapToDecrypt reads how much work an encrypted key asks for, to which the library sets no limit.
func isCheapToDecrypt(der []byte) bool {
	// Cost is the count of PBKDF2's iterations. Only scrypt has the two factors after it.
	type parameters struct {
		Salt        []byte
		Cost        int
		BlockSize   int `asn1:"optional,default:1"`
		Parallelism int `asn1:"optional,default:1"`
	}
	type algorithm[Parameters any] struct {
		ID         asn1.ObjectIdentifier
		Parameters Parameters
	}
	var key struct {
		Scheme algorithm[struct{ Derivation algorithm[parameters] }]
	}
	_, err := asn1.Unmarshal(der, &key)
	asked := key.Scheme.Parameters.Derivation.Parameters
	work := float64(asked.Cost) * float64(asked.BlockSize) * float64(asked.Parallelism)
	return err == nil && work <= maxDerivationWork
}

// fixedIV overwrites the initialization vector that the library draws anew on each run. The library
// stores the vector after it has encrypted, and so stores this one.
type fixedIV struct {
	pkcs8.Cipher
	iv []byte
}

func (c fixedIV) Encrypt(key, iv, plaintext []byte) ([]byte, error) {
	copy(iv, c.iv)
	return c.Cipher.Encrypt(key, iv, plaintext)
}
