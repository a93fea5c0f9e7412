package mysql_test

import (
	"database/sql"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/mysql"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
)

type parameters = map[string]string

func TestPlanFindsTheAddresses(t *testing.T) {
	for name, test := range map[string]struct {
		parameters parameters
		want       []string
	}{
		"separate":           {parameters{"host": "a.b", "port": "1"}, []string{"a.b:1"}},
		"DSN":                {parameters{"connectionString": "u:p@tcp(a.b:1)/db?tls=true", "host": "c.d"}, []string{"a.b:1"}},
		"default port":       {parameters{"connectionString": "tcp(a.b)/"}, []string{"a.b:3306"}},
		"odd password":       {parameters{"connectionString": "u:p@tcp(c.d)/x@tcp(a.b)/db"}, []string{"a.b:3306"}},
		"removed option":     {parameters{"connectionString": "tcp(a.b)/db?strict=true"}, []string{"a.b:3306"}},
		"socket":             {parameters{"connectionString": "u@unix(/run/mysql.sock)/db"}, nil},
		"URL":                {parameters{"connectionString": "mysql://u:p@a.b:3306/db"}, nil},
		"letters":            {parameters{"connectionString": "qwerty"}, nil},
		"letters for a port": {parameters{"host": "qwe", "port": "rty"}, nil},
		"nothing":            {nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			standintest.AssertAddresses(t, mysql.Protocol{}, standin.ResolvedTrigger{Type: "mysql", Parameters: test.parameters}, test.want)
		})
	}
}

func TestAQueryGivesTheLoadAtEachRead(t *testing.T) {
	const query = "SELECT COUNT(*)\n  FROM jobs\n"
	for _, options := range []string{
		"tls=false",
		"tls=skip-verify",
		"allowNativePasswords=false",
		"charset=utf8mb4&autocommit=1",
		"maxAllowedPacket=0",
		"compress=true",
	} {
		t.Run(options, func(t *testing.T) {
			host := standintest.Start(t, mysql.Protocol{})
			dsn := "anyone:anything@tcp(" + host.Address + ")/shop?" + options
			plan, served := mysql.Protocol{}.Plan(standin.ResolvedTrigger{Type: "mysql", Parameters: parameters{"connectionString": dsn, "query": query}})
			require.True(t, served)
			database, err := sql.Open("mysql", dsn)
			require.NoError(t, err)
			defer func() { _ = database.Close() }()
			require.NoError(t, database.PingContext(t.Context()))
			assert.Empty(t, host.Requests("SET NAMES utf8mb4"))
			for _, load := range []int{0, 1000} {
				host.SetLoad(load)
				var got int
				require.NoError(t, database.QueryRowContext(t.Context(), query).Scan(&got))
				assert.Equal(t, load, got)
			}
			assert.Equal(t, []string{"SELECT COUNT(*) FROM jobs"}, host.Requests(plan.Subject))
		})
	}
}
