package kafka

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"hash"
	"strings"
	"sync"
)

const (
	scram256 = "SCRAM-SHA-256"
	scram512 = "SCRAM-SHA-512"
	// salt is the same for all, since it is sent before it is known which password the client has.
	salt       = "keda-compat-salt"
	iterations = 4096
)

// users holds the passwords of SCRAM, in which the server too must prove that it knows one.
// Names play no part, so two triggers may give one user different passwords.
type users struct {
	lock      sync.Mutex
	passwords map[credential]saltedPassword
}

type credential struct{ mechanism, password string }

func (u *users) learn(parameters map[string]string) error {
	mechanism := map[string]string{"scram_sha256": scram256, "scram_sha512": scram512}[strings.TrimSpace(parameters["sasl"])]
	if mechanism == "" {
		return nil
	}
	u.lock.Lock()
	defer u.lock.Unlock()
	// Some releases trim the password and some do not.
	for _, password := range []string{parameters["password"], strings.TrimSpace(parameters["password"])} {
		_, known := u.passwords[credential{mechanism, password}]
		if known {
			continue
		}
		salted, err := saltPassword(mechanism, password, []byte(salt))
		if err != nil {
			return fmt.Errorf("preparing a SCRAM password: %w", err)
		}
		u.passwords[credential{mechanism, password}] = salted
	}
	return nil
}

// saltedPassword is the SaltedPassword of RFC 5802.
type saltedPassword struct {
	hash func() hash.Hash
	key  []byte
}

func saltPassword(mechanism, password string, salt []byte) (saltedPassword, error) {
	newHash := sha256.New
	if mechanism == scram512 {
		newHash = sha512.New
	}
	key, err := pbkdf2.Key(newHash, password, salt, iterations, newHash().Size())
	return saltedPassword{newHash, key}, err
}

func (p saltedPassword) sign(key []byte, text string) []byte {
	mac := hmac.New(p.hash, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func (p saltedPassword) clientProof(exchange string) string {
	clientKey := p.sign(p.key, "Client Key")
	stored := p.hash()
	stored.Write(clientKey)
	proof := p.sign(stored.Sum(nil), exchange)
	subtle.XORBytes(proof, proof, clientKey)
	return base64.StdEncoding.EncodeToString(proof)
}

func (p saltedPassword) serverProof(exchange string) string {
	return base64.StdEncoding.EncodeToString(p.sign(p.sign(p.key, "Server Key"), exchange))
}

// scram is one login.
type scram struct {
	users     *users
	mechanism string
	// opening is the first message of each side, which both proofs cover.
	opening string
}

func (s *scram) step(token []byte) ([]byte, bool, error) {
	if s.opening == "" {
		challenge, err := s.challenge(string(token))
		return []byte(challenge), false, err
	}
	proof, err := s.prove(string(token))
	return []byte(proof), true, err
}

// challenge answers "n,,n=USER,r=NONCE".
func (s *scram) challenge(message string) (string, error) {
	fields := strings.Split(message, ",")
	if len(fields) < 4 || !strings.HasPrefix(fields[3], "r=") {
		return "", errors.New("malformed SCRAM message")
	}
	challenge := fmt.Sprintf("%s%s,s=%s,i=%d", fields[3], rand.Text(), base64.StdEncoding.EncodeToString([]byte(salt)), iterations)
	s.opening = strings.Join(fields[2:], ",") + "," + challenge
	return challenge, nil
}

// prove answers "c=BINDING,r=NONCE,p=PROOF".
func (s *scram) prove(message string) (string, error) {
	rest, proof, _ := strings.Cut(message, ",p=")
	exchange := s.opening + "," + rest
	s.users.lock.Lock()
	defer s.users.lock.Unlock()
	for known, password := range s.users.passwords {
		if known.mechanism == s.mechanism && password.clientProof(exchange) == proof {
			return "v=" + password.serverProof(exchange), nil
		}
	}
	return "", errors.New("the stand-in was not told of this password")
}
