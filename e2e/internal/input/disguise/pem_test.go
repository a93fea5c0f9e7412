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
	"encoding/asn1"
	"encoding/json"
	"encoding/pem"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

func TestAnEncryptedKeyOpensExactlyWhenTheOriginalDoes(t *testing.T) {
	// OpenSSL made both for this test, and encrypted the key with the password "right-password".
	certificate, key := must(os.ReadFile("testdata/certificate.pem")), must(os.ReadFile("testdata/encrypted-key.pem"))
	for password, want := range map[string]bool{"right-password": true, "wrong-password": false, "right-password\n": false} {
		disguises := All([]Secret{
			{Place: "cert", Value: string(certificate)}, {Place: "key", Value: string(key)},
			{Place: "password", Value: password, IsPassword: true, UnlocksKey: true},
		})
		assertNoLineSurvives(t, string(key), disguises[1])
		var encrypted encryptedKey
		_, err := asn1.Unmarshal(derOf(t, disguises[1]), &encrypted)
		opens := err == nil && accepted(tls.X509KeyPair([]byte(disguises[0]), []byte(armoured("PRIVATE KEY", must(encrypted.decrypt(disguises[2]))))))
		assert.Equal(t, want, opens, password)
	}
}
