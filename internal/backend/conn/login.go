package conn

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"

	"picket/internal/core/config"
	"picket/internal/core/refusal"
)

// An authorizer adds a persona's login to a request that is otherwise complete.
type authorizer func(req *http.Request, payload []byte) error

func newAuthorizer(source config.Source, login config.Login) (authorizer, error) {
	if source.AWS != nil {
		return signer(*source.AWS, login.AWSProfile)
	}
	header, err := authorization(login)
	return func(req *http.Request, _ []byte) error {
		value := header
		if login.TokenFile != "" { // Tokens are short-lived, and replaced on disk.
			var err error
			if value, err = authorization(login); err != nil {
				return logStore.fault(refusal.Denied, "cannot be asked: picket's token for you is unreadable", tellOperator, err)
			}
		}
		if value != "" {
			req.Header.Set("Authorization", value)
		}
		return nil
	}, err
}

func authorization(login config.Login) (string, error) {
	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	if token, err := login.Token(); token != "" || err != nil {
		return "Bearer " + strings.TrimSpace(token), err
	}
	if key, err := login.APIKey(); strings.Contains(key, ":") { // An id and its key, not yet encoded.
		return "ApiKey " + encode(strings.TrimSpace(key)), nil
	} else if key != "" || err != nil {
		return "ApiKey " + strings.TrimSpace(key), err
	}
	password, err := login.Password()
	if login.User == "" {
		return "", err
	}
	return "Basic " + encode(login.User+":"+password), err
}

// signer signs with SigV4. Credentials are fetched at the first request, and again when they expire.
func signer(scope config.AWS, profile string) (authorizer, error) {
	aws, err := awsconfig.LoadDefaultConfig(context.Background(), awsconfig.WithRegion(scope.Region), awsconfig.WithSharedConfigProfile(profile))
	sigv4 := v4.NewSigner()
	return func(req *http.Request, payload []byte) error {
		credentials, err := aws.Credentials.Retrieve(req.Context())
		if err != nil {
			return logStore.fault(refusal.Denied, "cannot be asked: picket found no AWS credentials for you", tellOperator, err)
		}
		sum := sha256.Sum256(payload)
		digest := hex.EncodeToString(sum[:])
		req.Header.Set("X-Amz-Content-Sha256", digest)
		return sigv4.SignHTTP(req.Context(), credentials, req, digest, cmp.Or(scope.Service, "es"), scope.Region, time.Now())
	}, err
}
