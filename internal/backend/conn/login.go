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
)

// An authorizer adds a persona's login to a request that is otherwise complete.
type authorizer func(req *http.Request, payload []byte) error

func newAuthorizer(source config.Source, login config.Login) (authorizer, error) {
	if source.AWS != nil {
		return signer(*source.AWS, login.AWSProfile)
	}

	header, err := authorization(login)
	if err != nil {
		return nil, err
	}
	return func(req *http.Request, _ []byte) error {
		value := header
		if login.TokenFile != "" { // Tokens are short-lived, and replaced on disk.
			current, err := authorization(login)
			if err != nil {
				return logStore.denied(
					"cannot be asked: picket's token for you is unreadable",
					"cannot be asked: picket's token is unreadable", err)
			}
			value = current
		}

		if value != "" {
			req.Header.Set("Authorization", value)
		}
		return nil
	}, nil
}

// authorization reads a login's secret, and returns its header. That is "" for a login that sends none.
func authorization(login config.Login) (string, error) {
	token, err := login.Token()
	if err != nil {
		return "", err
	}
	if token != "" {
		return "Bearer " + strings.TrimSpace(token), nil
	}

	key, err := login.APIKey()
	switch {
	case err != nil:
		return "", err
	case strings.Contains(key, ":"): // An id and its key, not yet encoded.
		return "ApiKey " + encode(strings.TrimSpace(key)), nil
	case key != "":
		return "ApiKey " + strings.TrimSpace(key), nil
	}

	password, err := login.Password()
	byCertificate := login.Impersonate && password == "" // Its user only names the service account.
	if err != nil || login.User == "" || byCertificate {
		return "", err
	}
	return "Basic " + encode(login.User+":"+password), nil
}

func encode(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

// signer signs with SigV4. Credentials are fetched at the first request, and again when they expire.
func signer(scope config.AWS, profile string) (authorizer, error) {
	aws, err := awsconfig.LoadDefaultConfig(context.Background(),
		awsconfig.WithRegion(scope.Region), awsconfig.WithSharedConfigProfile(profile))
	if err != nil {
		return nil, err
	}

	sigv4 := v4.NewSigner()
	service := cmp.Or(scope.Service, "es")
	return func(req *http.Request, payload []byte) error {
		credentials, err := aws.Credentials.Retrieve(req.Context())
		if err != nil {
			return logStore.denied(
				"cannot be asked: picket found no AWS credentials for you",
				"cannot be asked: picket found no AWS credentials", err)
		}

		sum := sha256.Sum256(payload)
		digest := hex.EncodeToString(sum[:])
		req.Header.Set("X-Amz-Content-Sha256", digest)
		return sigv4.SignHTTP(req.Context(), credentials, req, digest, service, scope.Region, time.Now())
	}, nil
}
