package conn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
)

// Postgres talks to PostgreSQL, in read-only transactions. It is safe for concurrent use.
type Postgres struct {
	Turnstile Turnstile
	pool      *pgxpool.Pool
}

// NewPostgres reads the login's secrets and libpq's usual settings. It does not connect.
func NewPostgres(source config.Source, login config.Login) (*Postgres, error) {
	password, err := login.Password()
	if err != nil {
		return nil, err
	}
	settings := source.URL
	for key, value := range map[string]string{"user": login.User, "sslrootcert": source.CAFile, "sslcert": login.CertFile, "sslkey": login.KeyFile} {
		settings = withSetting(settings, key, value)
	}
	cfg, err := pgxpool.ParseConfig(settings)
	// libpq's default accepts any certificate, or none. picket's does so only on this machine.
	if err == nil && !strings.Contains(source.URL, "sslmode") && os.Getenv("PGSSLMODE") == "" && (source.CAFile != "" || !isLocal(&cfg.ConnConfig.Config)) {
		cfg, err = pgxpool.ParseConfig(withSetting(settings, "sslmode", "verify-full"))
	}
	if err != nil {
		// The parser's own message quotes the url, which may hold a password.
		return nil, fmt.Errorf("url is not a usable PostgreSQL connection string (%s): write it like postgres://db.example/cmdb", withoutSettings(err))
	}
	c := cfg.ConnConfig
	c.Password = cmp.Or(password, c.Password)
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, connectTimeout)
	// Unnamed statements survive a schema change and a connection pooler.
	c.DefaultQueryExecMode = pgx.QueryExecModeExec
	c.BuildContextWatcherHandler = func(pg *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: pg, DeadlineDelay: 250 * time.Millisecond}
	}
	pool, err := pgxpool.NewWithConfig(context.Background(), cfg)
	return &Postgres{pool: pool}, err
}

func withSetting(settings, key, value string) string {
	switch {
	case value == "":
		return settings
	case !strings.Contains(settings, "://"):
		return fmt.Sprintf("%s %s='%s'", settings, key, strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value))
	case strings.Contains(settings, "?"):
		settings += "&"
	default:
		settings += "?"
	}
	return settings + key + "=" + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

func withoutSettings(err error) string {
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		return cause.Error()
	}
	return "it does not parse, or a setting has a bad value"
}

func isLocal(c *pgconn.Config) bool {
	hosts := []string{c.Host}
	for _, fallback := range c.Fallbacks {
		hosts = append(hosts, fallback.Host)
	}
	return !slices.ContainsFunc(hosts, func(host string) bool {
		return !config.IsLoopback(host) && !strings.HasPrefix(host, "/")
	})
}

// Close ends the connections.
func (p *Postgres) Close() { p.pool.Close() }

// Read runs the statements that queue adds in one read-only snapshot, in UTC, and in one round trip.
// It calls queue again if a pooled connection turns out to be dead.
func (p *Postgres) Read(ctx context.Context, queue func(*pgx.Batch)) error {
	leave, err := p.Turnstile.pass(ctx)
	if err != nil {
		return err
	}
	defer leave()
	err = p.read(ctx, queue)
	if err != nil && ctx.Err() == nil && lostConnection(err) {
		p.pool.Reset()
		err = p.read(ctx, queue)
	}
	if err != nil {
		return explain(ctx, err)
	}
	return nil
}

func (p *Postgres) read(ctx context.Context, queue func(*pgx.Batch)) error {
	usage := meter.Of(ctx)
	var batch pgx.Batch
	batch.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	batch.Queue("SELECT set_config('TimeZone', 'UTC', true), set_config('application_name', $1, true)", usage.Label)
	queue(&batch)
	batch.Queue("ROLLBACK")
	start := time.Now()
	defer func() { usage.Add(meter.Cost{Requests: 1, TookMS: time.Since(start).Milliseconds()}) }()
	return p.pool.SendBatch(ctx, &batch).Close()
}

func lostConnection(err error) bool {
	if is[*pgconn.ConnectError](err) {
		return false
	}
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return !ok || strings.HasPrefix(pgErr.Code, "57P")
}

// A SQLError is the cause of a refusal that began in PostgreSQL.
type SQLError struct {
	// Code is the SQLSTATE.
	Code string
	// Message is empty for the errors that repeat values.
	Message string
}

func (e *SQLError) Error() string { return strings.TrimSpace("SQLSTATE " + e.Code + " " + e.Message) }

var missingObjects = map[string]string{
	"3D000": "database as its url names",
	"42P01": "table as the catalog names for this dataset",
	"42703": "column as the catalog names for one of the fields used",
}

func explain(ctx context.Context, err error) error {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || errors.Is(ctx.Err(), context.Canceled) {
		return database.unreachable(ctx, err)
	}
	cause := &SQLError{Code: pgErr.Code, Message: pgErr.Message}
	switch class := pgErr.Code[:min(2, len(pgErr.Code))]; {
	case class == "28":
		return database.fault(refusal.Denied, "rejected picket's login for you: its password or credentials are wrong", tellOperator, cause)
	case pgErr.Code == "42501":
		return database.fault(refusal.Denied, "denies your login the permission that this needs, although the catalog grants it", tellOperator, cause)
	case missingObjects[pgErr.Code] != "":
		return database.fault(refusal.Mismatch, "has no such "+missingObjects[pgErr.Code], tellOperator, cause)
	case pgErr.Code == "57014":
		return database.tooSlow(cause)
	case class == "53", class == "57", class == "08", class == "40", class == "55":
		return database.fault(refusal.Unavailable, "is unavailable: it is busy, starting or stopping", retry, cause)
	case class == "22":
		cause.Message = ""
	}
	return database.fault(refusal.Mismatch, "failed the query: a column may not be of the type that the catalog says", tellOperator, cause)
}
