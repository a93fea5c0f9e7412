package disguise

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"hash"
	"math/rand/v2"
	"slices"
)

// encryptedKey is a PKCS #8 key under PBES2 with PBKDF2 (RFC 8018), which KEDA opens with keyPassword.
type encryptedKey struct {
	Scheme struct {
		ID         asn1.ObjectIdentifier
		Parameters struct {
			Derivation struct {
				ID         asn1.ObjectIdentifier
				Parameters derivation
			}
			Cipher struct {
				ID asn1.ObjectIdentifier
				IV []byte
			}
		}
	}
	Data []byte
}

type derivation struct {
	Salt       []byte
	Iterations int
	KeyLength  int                      `asn1:"optional"`
	Hash       pkix.AlgorithmIdentifier `asn1:"optional"`
}

// maxIterations keeps a damaged key from stalling the run.
const maxIterations = 5_000_000

var (
	hashes = map[string]func() hash.Hash{"": sha1.New, "1.2.840.113549.2.7": sha1.New, "1.2.840.113549.2.9": sha256.New}

	ciphers = map[string]struct {
		keyLength int
		create    func(key []byte) (cipher.Block, error)
	}{
		"2.16.840.1.101.3.4.1.2":  {16, aes.NewCipher},
		"2.16.840.1.101.3.4.1.22": {24, aes.NewCipher},
		"2.16.840.1.101.3.4.1.42": {32, aes.NewCipher},
		"1.2.840.113549.3.7":      {24, des.NewTripleDESCipher},
	}

	errCannotDecrypt = errors.New("the key cannot be decrypted")
)

type keyPassword struct{ original, disguise string }

func (d *disguiser) addKeyPassword(original, disguise string) {
	password := keyPassword{original, disguise}
	if !slices.Contains(d.keyPasswords, password) {
		d.keyPasswords = append(d.keyPasswords, password)
	}
}

// drawEncryptedKey returns a made-up key that opens with the disguise of the original's password.
func (d *disguiser) drawEncryptedKey(random *rand.Rand, der []byte) ([]byte, error) {
	var key encryptedKey
	_, err := asn1.Unmarshal(der, &key)
	if err != nil {
		return nil, err
	}
	for _, password := range d.keyPasswords {
		original, err := key.decrypt(password.original)
		if err != nil {
			return nil, err
		}
		drawn, err := d.drawPKCS8(random, original)
		if err == nil {
			return key.encrypt(random, drawn, password.disguise)
		}
	}
	return nil, errCannotDecrypt
}

// decrypt leaves the padding on, which the parser of PKCS #8 ignores. A wrong password gives noise.
func (k encryptedKey) decrypt(password string) ([]byte, error) {
	block, err := k.blockCipher(password)
	if err != nil {
		return nil, err
	}
	iv := k.Scheme.Parameters.Cipher.IV
	if len(iv) != block.BlockSize() || len(k.Data)%block.BlockSize() != 0 {
		return nil, errCannotDecrypt
	}
	plain := make([]byte, len(k.Data))
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(plain, k.Data)
	return plain, nil
}

// encrypt returns another key under the same algorithms.
func (k encryptedKey) encrypt(random *rand.Rand, plain []byte, password string) ([]byte, error) {
	parameters := &k.Scheme.Parameters
	parameters.Derivation.Parameters.Salt = randomBytes(random, len(parameters.Derivation.Parameters.Salt))
	parameters.Cipher.IV = randomBytes(random, len(parameters.Cipher.IV))
	block, err := k.blockCipher(password)
	if err != nil {
		return nil, err
	}
	padding := block.BlockSize() - len(plain)%block.BlockSize()
	k.Data = slices.Concat(plain, bytes.Repeat([]byte{byte(padding)}, padding))
	cipher.NewCBCEncrypter(block, parameters.Cipher.IV).CryptBlocks(k.Data, k.Data)
	return asn1.Marshal(k)
}

func (k encryptedKey) blockCipher(password string) (cipher.Block, error) {
	derive := k.Scheme.Parameters.Derivation.Parameters
	newHash, knownHash := hashes[derive.Hash.Algorithm.String()]
	algorithm, knownCipher := ciphers[k.Scheme.Parameters.Cipher.ID.String()]
	if !knownHash || !knownCipher || derive.Iterations > maxIterations {
		return nil, errUnknownAlgorithm
	}
	key, err := pbkdf2.Key(newHash, password, derive.Salt, derive.Iterations, algorithm.keyLength)
	if err != nil {
		return nil, err
	}
	return algorithm.create(key)
}
