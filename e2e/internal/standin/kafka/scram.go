package kafka

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/xdg-go/scram"
)

const (
	scram256 = "SCRAM-SHA-256"
	scram512 = "SCRAM-SHA-512"
)

var (
	// scramMechanisms holds Kafka's name for each value of a trigger's sasl parameter.
	scramMechanisms = map[string]string{"scram_sha256": scram256, "scram_sha512": scram512}
	scramHashes     = map[string]scram.HashGeneratorFcn{scram256: scram.SHA256, scram512: scram.SHA512}
	// keyFactors are the same for all, since they are sent before it is known which password the client has.
	keyFactors = scram.KeyFactors{Salt: "keda-compat-salt", Iters: 4096}
)

// passwords holds those of the triggers that use SCRAM, in which the server too must prove that it
// knows the password. User names play no part, so two triggers may give one user different passwords.
type passwords struct {
	lock  sync.Mutex
	known map[password]scram.StoredCredentials
}

type password struct{ mechanism, text string }

// learn adds a trigger's password, if it uses SCRAM.
func (p *passwords) learn(parameters map[string]string) error {
	mechanism, usesSCRAM := scramMechanisms[strings.TrimSpace(parameters["sasl"])]
	if !usesSCRAM {
		return nil
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	// Some releases trim the password and some do not.
	for _, text := range []string{parameters["password"], strings.TrimSpace(parameters["password"])} {
		if _, known := p.known[password{mechanism, text}]; known {
			continue
		}
		// Kafka too takes a password as it is, without SASLprep. This call cannot fail.
		client, _ := scramHashes[mechanism].NewClientUnprepped("", text, "")
		credentials, err := client.GetStoredCredentialsWithError(keyFactors)
		if err != nil {
			return fmt.Errorf("preparing a SCRAM password: %w", err)
		}
		p.known[password{mechanism, text}] = credentials
	}
	return nil
}

// scramLogin is one login, as a conversation for each password that the client may have. They
// share a nonce and a salt, so they say the same until the client's proof picks one of them.
type scramLogin []*scram.ServerConversation

func (p *passwords) newLogin(mechanism string) scramLogin {
	p.lock.Lock()
	defer p.lock.Unlock()
	nonce := rand.Text()
	var login scramLogin
	for password, credentials := range p.known {
		if password.mechanism != mechanism {
			continue
		}
		// This call cannot fail.
		server, _ := scramHashes[mechanism].NewServer(func(string) (scram.StoredCredentials, error) { return credentials, nil })
		server = server.WithNonceGenerator(func() string { return nonce })
		login = append(login, server.NewConversation())
	}
	return login
}

func (l scramLogin) step(token []byte) (reply []byte, done bool, err error) {
	err = errors.New("the stand-in was not told of this password")
	for _, conversation := range l {
		answer, refusal := conversation.Step(string(token))
		if refusal == nil {
			reply = []byte(answer)
			done = conversation.Done()
			err = nil
		}
	}
	return reply, done, err
}
