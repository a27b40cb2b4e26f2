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
	// zone is empty for the database's own.
	zone string
	user user
}

// NewPostgres reads the login's secrets and libpq's usual settings. It does not connect.
func NewPostgres(source config.Source, login config.Login) (*Postgres, error) {
	password, err := login.Password()
	if err != nil {
		return nil, err
	}
	cfg, err := parseSettings(source, login)
	if err != nil {
		// The parser's own message quotes the url, which may hold a password.
		return nil, fmt.Errorf("url is not a usable PostgreSQL connection string (%s): "+
			"write it like postgres://db.example/cmdb", withoutSettings(err))
	}

	c := cfg.ConnConfig
	c.Password = cmp.Or(password, c.Password)
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, connectTimeout)
	// PGTZ is the zone of picket's machine, which says nothing of what the database holds.
	if !strings.Contains(source.URL, "timezone") {
		delete(c.RuntimeParams, "timezone")
	}
	// Unnamed statements survive a schema change and a connection pooler.
	c.DefaultQueryExecMode = pgx.QueryExecModeExec
	c.BuildContextWatcherHandler = func(pg *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: pg, DeadlineDelay: 250 * time.Millisecond}
	}

	pool, err := pgxpool.NewWithConfig(context.Background(), cfg)
	return &Postgres{pool: pool, zone: source.Timezone, user: database.firstUser(login, c.User)}, err
}

func parseSettings(source config.Source, login config.Login) (*pgxpool.Config, error) {
	settings := withSetting(source.URL, "user", login.User)
	settings = withSetting(settings, "sslrootcert", source.CAFile)
	settings = withSetting(settings, "sslcert", login.CertFile)
	settings = withSetting(settings, "sslkey", login.KeyFile)

	cfg, err := pgxpool.ParseConfig(settings)
	if err != nil {
		return nil, err
	}

	// libpq's default accepts any certificate, or none. picket's does so only on this machine.
	modeChosen := strings.Contains(source.URL, "sslmode") || os.Getenv("PGSSLMODE") != ""
	if modeChosen || (source.CAFile == "" && isLocal(&cfg.ConnConfig.Config)) {
		return cfg, nil
	}
	return pgxpool.ParseConfig(withSetting(settings, "sslmode", "verify-full"))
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

// Read runs the statements that queue adds in one read-only snapshot, in the source's zone, and in one round trip.
// It calls queue again if a pooled connection turns out to be dead.
func (p *Postgres) Read(ctx context.Context, queue func(*pgx.Batch)) error {
	if p.user.refused != nil {
		return p.user.refused
	}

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

// sessionSQL holds for one transaction, so that it suits a connection pooler. A database without
// an encoding is read as it is: asked for UTF-8, it would fail a query for one stray byte.
const sessionSQL = `SELECT set_config('application_name', $1, true),
	set_config('TimeZone', coalesce(nullif($2, ''), current_setting('TimeZone')), true),
	set_config('extra_float_digits', '3', true),
	set_config('DateStyle', 'ISO', true),
	set_config('client_encoding', CASE current_setting('server_encoding') WHEN 'SQL_ASCII' THEN 'SQL_ASCII' ELSE 'UTF8' END, true)`

func (p *Postgres) read(ctx context.Context, queue func(*pgx.Batch)) error {
	usage := meter.Of(ctx)
	var batch pgx.Batch
	batch.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	batch.Queue(sessionSQL, usage.Label, p.zone)
	p.queueUser(&batch)
	queue(&batch)
	batch.Queue("ROLLBACK")

	start := time.Now()
	defer func() { usage.Add(meter.Cost{Requests: 1, TookMS: time.Since(start).Milliseconds()}) }()

	results := p.pool.SendBatch(ctx, &batch)
	defer func() { _ = results.Close() }() // A panic while rows are read must not keep the connection.
	return results.Close()
}

func lostConnection(err error) bool {
	if is[*pgconn.ConnectError](err) || is[*refusal.Refusal](err) {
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

// IsUntranslatable reports whether a text held a letter that the database's encoding lacks.
func (e *SQLError) IsUntranslatable() bool { return e.Code == codeUntranslatable }

// SQLSTATE codes, and their classes: the first two characters.
const (
	codeNoPrivilege    = "42501"
	codeBadSetting     = "22023"
	codeCancelled      = "57014"
	codeUntranslatable = "22P05"
	codeProtocol       = "08P01"
	codeNoDatabase     = "3D000"
	codeNotReady       = "55000"
	codeDivisionByZero = "22012"
	codeSyntax         = "42601"
	classBadData       = "22"
	classBadStatement  = "42"
	classBadLogin      = "28"
)

var temporaryClasses = []string{
	"08", // connection exception
	"40", // transaction rollback
	"53", // insufficient resources
	"55", // object not in prerequisite state
	"57", // operator intervention
}

// raisedClasses are of errors that picket's own SQL cannot cause.
var raisedClasses = []string{
	"21", // cardinality violation
	"25", // invalid transaction state: a write
	"2F", // SQL routine exception
	"38", // external routine exception
	"39", // external routine invocation exception
	"HV", // foreign data wrapper error
	"P0", // PL/pgSQL error
}

var missingObjects = map[string]string{
	codeNoDatabase: "database as its url names",
	"42P01":        "table as the catalog names for this dataset",
	"42703":        "column as the catalog names for one of the fields used",
}

// poolerCodes has, by a part of its message, what PgBouncer means: it gives one code to all its errors.
var poolerCodes = map[string]string{
	"authentication failed": classBadLogin,
	"no such user":          classBadLogin,
	"login rejected":        classBadLogin,
	"no such database":      codeNoDatabase,
	"does not exist":        codeNoDatabase,
	"query timeout":         codeCancelled,
}

func meantCode(err *pgconn.PgError) string {
	for part, code := range poolerCodes {
		if err.Code == codeProtocol && strings.Contains(err.Message, part) {
			return code
		}
	}
	return err.Code
}

func explain(ctx context.Context, err error) error {
	if is[*refusal.Refusal](err) { // It is from a function that took rows.
		return err
	}

	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || errors.Is(ctx.Err(), context.Canceled) {
		return database.unreachable(ctx, err)
	}

	cause := &SQLError{Code: pgErr.Code, Message: pgErr.Message}
	code := meantCode(pgErr)
	class := code[:min(2, len(code))]
	switch {
	case class == classBadLogin:
		return database.denied(
			"rejected picket's login for you: its password or credentials are wrong",
			"rejected picket's login: its password or credentials are wrong", cause)
	case code == codeNoPrivilege:
		return database.denied(
			"denies your login the permission that this needs, although the catalog grants it",
			"denies your login the permission that this needs", cause)
	case missingObjects[code] != "":
		return database.fault(refusal.Mismatch, "has no such "+missingObjects[code], tellOperator, cause)
	case code == codeCancelled:
		return database.tooSlow(cause)
	case code == codeNotReady: // Unlike the rest of its class, it does not pass by itself.
		const what = "cannot read this dataset yet: a materialized view has not been refreshed, " +
			"or something else behind it is not set up"
		return database.fault(refusal.Mismatch, what, tellOperator, cause)
	case slices.Contains(temporaryClasses, class):
		return database.fault(refusal.Unavailable, "is unavailable: it is busy, starting or stopping", retry, cause)
	case class == classBadData:
		cause.Message = ""
	}

	return database.fault(refusal.Mismatch, "failed the query: "+whyFailed(code, class), tellOperator, cause)
}

// whyFailed says what a code tells of a statement's failure.
func whyFailed(code, class string) string {
	const (
		behind    = "a view, function or select behind this dataset"
		wrongType = "a column may not be of the type that the catalog says"
	)

	switch {
	case code == codeDivisionByZero:
		return behind + " divides by zero"
	case code == codeSyntax:
		return behind + " is not valid SQL"
	case class == classBadData:
		return behind + " cannot compute a value, or " + wrongType
	case class == classBadStatement:
		return wrongType
	case slices.Contains(raisedClasses, class):
		return behind + " raised an error"
	}
	return "picket does not know the cause"
}
