// Package pki makes the certificates of a cluster and of its stand-ins.
package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"time"

	"k8s.io/client-go/util/keyutil"
)

const certificateLifetime = 365 * 24 * time.Hour

// Identity is a certificate with its key. ECDSA keys take no noticeable time to make.
type Identity struct {
	certificate     *x509.Certificate
	key             *ecdsa.PrivateKey
	CertPEM, KeyPEM []byte
}

// NewAuthority makes a certificate authority that signs itself.
func NewAuthority(name string) (*Identity, error) {
	return sign(&x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}, nil)
}

// Issue makes a certificate that is good as a client, and as a server on loopback and on hosts,
// which are names or addresses.
func (authority *Identity) Issue(subject pkix.Name, hosts ...string) (*Identity, error) {
	template := &x509.Certificate{
		Subject:     subject,
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	for _, host := range hosts {
		if address := net.ParseIP(host); address != nil {
			template.IPAddresses = append(template.IPAddresses, address)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return sign(template, authority)
}

func sign(template *x509.Certificate, authority *Identity) (*Identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if authority == nil {
		authority = &Identity{certificate: template, key: key}
	}
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().Add(certificateLifetime)
	der, err := x509.CreateCertificate(rand.Reader, template, authority.certificate, key.Public(), authority.key)
	if err != nil {
		return nil, err
	}
	certificate, parseErr := x509.ParseCertificate(der)
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	return &Identity{certificate: certificate, key: key, CertPEM: certPEM, KeyPEM: keyPEM}, errors.Join(parseErr, err)
}

// TLS returns the identity as a server presents it.
func (i *Identity) TLS() tls.Certificate {
	return tls.Certificate{Certificate: [][]byte{i.certificate.Raw}, PrivateKey: i.key}
}

// Load reads what Save wrote.
func Load(base string) (*Identity, error) {
	pair, err := tls.LoadX509KeyPair(base+".crt", base+".key")
	if err != nil {
		return nil, err
	}
	return &Identity{certificate: pair.Leaf, key: pair.PrivateKey.(*ecdsa.PrivateKey)}, nil
}

// Save writes base.crt and base.key.
func (i *Identity) Save(base string, write func(path string, content []byte) error) error {
	return errors.Join(write(base+".crt", i.CertPEM), write(base+".key", i.KeyPEM))
}
