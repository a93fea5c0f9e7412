package postgresql_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/postgresql"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
)

type parameters = map[string]string

func TestPlanFindsTheAddresses(t *testing.T) {
	for name, test := range map[string]struct {
		parameters parameters
		want       []string
	}{
		"separate":           {parameters{"host": "a.b", "port": "1"}, []string{"a.b:1"}},
		"URL":                {parameters{"connection": "postgresql://u:p@ss@a.b/db?sslmode=require", "host": "c.d"}, []string{"a.b:5432"}},
		"URL with hosts":     {parameters{"connection": "postgres://a.b:1,[::1],c.d:2/db"}, []string{"a.b:1", "[::1]:5432", "c.d:2"}},
		"URL with options":   {parameters{"connection": "postgres:///db?host=a.b&port=1"}, []string{"a.b:1"}},
		"keywords":           {parameters{"connection": `host = 'a.b' password='it\'s host=c.d' sslrootcert=/absent`}, []string{"a.b:5432"}},
		"one port for all":   {parameters{"connection": "host=a.b,c.d port=1"}, []string{"a.b:1", "c.d:1"}},
		"socket":             {parameters{"connection": "host=/run/postgresql"}, nil},
		"other scheme":       {parameters{"connection": "jdbc:postgresql://a.b/db"}, nil},
		"letters":            {parameters{"connection": "qwerty"}, nil},
		"letters for a port": {parameters{"host": "qwe", "port": "rty"}, nil},
		"nothing":            {nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			standintest.AssertAddresses(t, postgresql.Protocol{}, standin.ResolvedTrigger{Type: "postgresql", Parameters: test.parameters}, test.want)
		})
	}
}

func TestAQueryGivesTheLoadAtEachRead(t *testing.T) {
	const query = "SELECT count(*)\n  FROM jobs\n"
	for _, options := range []string{
		"sslmode=disable",
		"sslmode=allow",
		"sslmode=prefer",
		"sslmode=require",
		"sslmode=require&sslnegotiation=direct",
		"max_protocol_version=3.2",
		"default_query_exec_mode=simple_protocol",
		"default_query_exec_mode=exec",
		"default_query_exec_mode=describe_exec",
		"target_session_attrs=read-write",
		"target_session_attrs=read-only",
		"target_session_attrs=primary",
		"target_session_attrs=standby",
	} {
		t.Run(options, func(t *testing.T) {
			host := standintest.Start(t, postgresql.Protocol{})
			connection := "postgres://anyone:anything@" + host.Address + "/shop?" + options
			trigger := standin.ResolvedTrigger{Type: "postgresql", Parameters: parameters{"connection": connection, "query": query}}
			plan, served := postgresql.Protocol{}.Plan(trigger)
			require.True(t, served)
			require.NoError(t, host.Expect(trigger))
			conn, err := pgx.Connect(t.Context(), connection)
			require.NoError(t, err)
			defer func() { _ = conn.Close(t.Context()) }()
			require.NoError(t, conn.Ping(t.Context()))
			assert.Empty(t, host.Requests("-- ping"))
			for _, load := range []int{0, 1000} {
				host.SetLoad(load)
				var got int
				require.NoError(t, conn.QueryRow(t.Context(), query).Scan(&got))
				assert.Equal(t, load, got)
			}
			assert.Equal(t, []string{"SELECT count(*) FROM jobs"}, host.Requests(plan.Subject))
		})
	}
}
