package disguise

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/youmark/pkcs8"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func armoured(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

func certificateOf(key crypto.Signer) string {
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "canary"}}
	return armoured("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)))
}

func pkcs8Of(key crypto.Signer) string {
	return armoured("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))
}

func assertNoLineSurvives(t *testing.T, original, disguise string) {
	t.Helper()
	// The first line of a key is mostly its algorithm.
	for i, line := range strings.Fields(original) {
		if i > 3 && len(line) == 64 {
			assert.NotContains(t, disguise, line)
		}
	}
}

func TestCertificatesAndKeysMatchExactlyWhenTheOriginalsDo(t *testing.T) {
	rsaKey := must(rsa.GenerateKey(rand.Reader, 2048))
	ecKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	otherKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	largeKey := must(ecdsa.GenerateKey(elliptic.P521(), rand.Reader))
	edKey := ed25519.NewKeyFromSeed([]byte(rand.Text() + "------"))
	certificate, key := certificateOf(rsaKey), pkcs8Of(rsaKey)
	values := []string{
		certificate, certificateOf(ecKey), certificateOf(edKey), certificateOf(largeKey) + certificate,
		key, pkcs8Of(ecKey), pkcs8Of(otherKey), pkcs8Of(edKey), pkcs8Of(largeKey), certificate + key,
		armoured("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(rsaKey)), armoured("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(ecKey))),
	}
	for _, whole := range []string{certificate, key} {
		values = append(values, "  "+whole, whole[:len(whole)-20], whole[:200]+whole[265:], whole[:200]+whole[201:], strings.TrimSpace(whole))
		for _, lineEnd := range []string{"\r\n", " ", `\n`, "\n  ", ""} {
			values = append(values, strings.ReplaceAll(whole, "\n", lineEnd))
		}
	}
	disguises := passwords(values...)
	require.Equal(t, disguises, passwords(values...))

	matches := 0
	for i := range values {
		assertNoLineSurvives(t, values[i], disguises[i])
		assert.Equal(t, x509.NewCertPool().AppendCertsFromPEM([]byte(values[i])), x509.NewCertPool().AppendCertsFromPEM([]byte(disguises[i])), values[i])
		for j := range values {
			want := accepted(tls.X509KeyPair([]byte(values[i]), []byte(values[j])))
			got := accepted(tls.X509KeyPair([]byte(disguises[i]), []byte(disguises[j])))
			assert.Equal(t, want, got, "certificate %d and key %d", i, j)
			if want {
				matches++
			}
		}
	}
	assert.Greater(t, matches, 20)
	assert.NotContains(t, string(derOf(t, disguises[0])), "canary")
}

func derOf(t *testing.T, text string) []byte {
	t.Helper()
	block, _ := pem.Decode([]byte(text))
	require.NotNil(t, block, text)
	return block.Bytes
}

func TestAServiceAccountKeepsAKeyThatSigns(t *testing.T) {
	type account struct {
		Type string `json:"type"`
		Key  string `json:"private_key"`
	}
	original := account{"service_account", pkcs8Of(must(rsa.GenerateKey(rand.Reader, 2048)))}
	var disguise account
	require.NoError(t, json.Unmarshal([]byte(passwords(string(must(json.Marshal(original))))[0]), &disguise))
	assert.Equal(t, original.Type, disguise.Type)
	assertNoLineSurvives(t, original.Key, disguise.Key)
	key := must(x509.ParsePKCS8PrivateKey(derOf(t, disguise.Key))).(*rsa.PrivateKey)
	_, err := key.Sign(nil, make([]byte, 32), crypto.SHA256)
	assert.NoError(t, err)
}

// disguiseOpens reports whether the disguise of a key opens with that of a password, and then fits that of a certificate.
func disguiseOpens(t *testing.T, certificate, key, password string) bool {
	t.Helper()
	secrets := []Secret{
		{Place: "cert", Value: certificate}, {Place: "key", Value: key},
		{Place: "password", Value: password, IsPassword: true, UnlocksKey: true},
	}
	disguises := All(secrets)
	require.Equal(t, disguises, All(secrets))
	assertNoLineSurvives(t, key, disguises[1])
	block, _ := pem.Decode([]byte(disguises[1]))
	if block == nil {
		return false
	}
	opened, opens := decryptKey(block.Bytes, disguises[2])
	return opens && accepted(tls.X509KeyPair([]byte(disguises[0]), []byte(pkcs8Of(opened))))
}

func TestAnEncryptedKeyOpensExactlyWhenTheOriginalDoes(t *testing.T) {
	// OpenSSL made both for this test, and encrypted the key with the password "right-password".
	certificate := string(must(os.ReadFile("testdata/certificate.pem")))
	key := string(must(os.ReadFile("testdata/encrypted-key.pem")))
	for password, want := range map[string]bool{"right-password": true, "wrong-password": false, "right-password\n": false} {
		assert.Equal(t, want, disguiseOpens(t, certificate, key, password), password)
	}
}

// sparedWork names a count of iterations in a key, without doing them.
type sparedWork struct {
	pkcs8.PBKDF2Opts
	claimed int
}

func (s sparedWork) DeriveKey(password, salt []byte, size int) ([]byte, pkcs8.KDFParameters, error) {
	key, parameters, err := s.PBKDF2Opts.DeriveKey(password, salt, size)
	claim := reflect.New(reflect.TypeOf(parameters)).Elem()
	claim.Set(reflect.ValueOf(parameters))
	claim.FieldByName("IterationCount").SetInt(int64(s.claimed))
	return key, claim.Interface().(pkcs8.KDFParameters), err
}

// cutShort drops the last byte of what it encrypts, on which the library's decryption panics.
type cutShort struct{ pkcs8.Cipher }

func (c cutShort) Encrypt(key, iv, plaintext []byte) ([]byte, error) {
	encrypted, err := c.Cipher.Encrypt(key, iv, plaintext)
	return encrypted[:len(encrypted)-1], err
}

func TestEachEncryptionThatKEDAOpensKeepsOpeningAndADamagedOneDoesNoHarm(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	pbkdf2 := pkcs8.PBKDF2Opts{SaltSize: 8, IterationCount: 16, HMACHash: crypto.SHA1}
	scrypt := pkcs8.ScryptOpts{SaltSize: 8, CostParameter: 16, BlockSize: 8, ParallelizationParameter: 1}
	for name, test := range map[string]struct {
		options pkcs8.Opts
		opens   bool
	}{
		"triple DES":   {pkcs8.Opts{Cipher: pkcs8.TripleDESCBC, KDFOpts: pbkdf2}, true},
		"scrypt":       {pkcs8.Opts{Cipher: pkcs8.AES128CBC, KDFOpts: scrypt}, true},
		"cut short":    {pkcs8.Opts{Cipher: cutShort{pkcs8.AES128CBC}, KDFOpts: pbkdf2}, false},
		"endless work": {pkcs8.Opts{Cipher: pkcs8.AES128CBC, KDFOpts: sparedWork{pbkdf2, 1 << 50}}, false},
	} {
		encrypted := armoured("ENCRYPTED PRIVATE KEY", must(pkcs8.MarshalPrivateKey(key, []byte("right-password"), &test.options)))
		assert.Equal(t, test.opens, disguiseOpens(t, certificateOf(key), encrypted, "right-password"), name)
	}
}
