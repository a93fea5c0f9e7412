package disguise

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"sync"
)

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

// drawKey builds keys by hand because the library's generators cannot be made to repeat themselves.
func (d *disguiser) drawKey(random *rand.Rand, original crypto.PublicKey) (crypto.Signer, error) {
	switch original := original.(type) {
	case *rsa.PublicKey:
		return drawRSAKey(random, len(d.takenKeys)), nil
	case *ecdsa.PublicKey:
		scalar := randomBytes(random, (original.Params().BitSize+7)/8)
		// This keeps it below the curve's order.
		scalar[0] = 0
		return ecdsa.ParseRawPrivateKey(original.Curve, scalar)
	case ed25519.PublicKey:
		return ed25519.NewKeyFromSeed(randomBytes(random, ed25519.SeedSize)), nil
	}
	return nil, errUnknownAlgorithm
}

const (
	rsaExponent = 65537
	primeBits   = 1024
	// Primes are slow to find and these keys protect nothing, so the keys share a few.
	sharedPrimes = 128
)

// drawRSAKey draws from more primes as more keys are taken, so that it never runs out of pairs.
func drawRSAKey(random *rand.Rand, taken int) *rsa.PrivateKey {
	choices := sharedPrimes/2 + taken/sharedPrimes*4
	p := prime(2 * random.IntN(choices))
	q := prime(2*random.IntN(choices) + 1)
	totient := new(big.Int).Mul(predecessor(p), predecessor(q))
	key := &rsa.PrivateKey{
		PublicKey: rsa.PublicKey{N: new(big.Int).Mul(p, q), E: rsaExponent},
		D:         new(big.Int).ModInverse(big.NewInt(rsaExponent), totient),
		Primes:    []*big.Int{p, q},
	}
	key.Precompute()
	return key
}

var primes sync.Map

// prime returns the same prime for the same number.
func prime(number int) *big.Int {
	found, known := primes.Load(number)
	if known {
		return found.(*big.Int)
	}
	random := randomFor(fmt.Sprint("prime ", number))
	for {
		data := randomBytes(random, primeBits/8)
		// With their two top bits set, two primes multiply to the full length.
		data[0] |= 0xc0
		data[len(data)-1] |= 1
		candidate := new(big.Int).SetBytes(data)
		suitsExponent := new(big.Int).Mod(predecessor(candidate), big.NewInt(rsaExponent)).Sign() != 0
		if suitsExponent && candidate.ProbablyPrime(0) {
			primes.Store(number, candidate)
			return candidate
		}
	}
}

func predecessor(n *big.Int) *big.Int { return new(big.Int).Sub(n, big.NewInt(1)) }
