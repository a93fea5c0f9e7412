//go:build e2e && linux

package integration_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"

	_ "github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"
)

// serverLoad is how many items each server holds.
const serverLoad = 100

// serverAddresses says where the triggers find their servers, each as host:port.
type serverAddresses struct {
	prometheus, redis, postgresql, mysql, amqp, management string
	password                                               string
}

func (a serverAddresses) postgresqlURL() string {
	return fmt.Sprintf("postgres://app:%s@%s/postgres?sslmode=disable", a.password, a.postgresql)
}

func (a serverAddresses) mysqlDSN() string {
	return fmt.Sprintf("root:%s@tcp(%s)/shop", a.password, a.mysql)
}

func (a serverAddresses) amqpURL() string {
	return fmt.Sprintf("amqp://app:%s@%s/shop", a.password, a.amqp)
}

func (a serverAddresses) managementURL(path string) string {
	return fmt.Sprintf("http://app:%s@%s/%s", a.password, a.management, path)
}

// startServers returns once every server reports serverLoad.
func (r *serverRoom) startServers() serverAddresses {
	at := serverAddresses{password: r.password}
	// RabbitMQ is the slowest, so it boots while the others are set up.
	rabbitMQ := r.startRabbitMQ(&at)
	r.startPrometheus(&at)
	r.startRedis(&at)
	r.startPostgreSQL(&at)
	r.startMySQL(&at)
	r.fillRabbitMQ(rabbitMQ, at)
	return at
}

func (r *serverRoom) startPrometheus(at *serverAddresses) {
	home := r.newHome("prometheus=2.34.0")
	at.prometheus = onLoopback(r.freePort())
	config := home.write("prometheus.yml", "scrape_configs: []")
	alive := home.start(home.command("bin/prometheus", "--config.file="+config, "--web.listen-address="+at.prometheus), syscall.SIGKILL)
	require.NoError(r, await(alive, func(ctx context.Context) error {
		var answer struct{ Status string }
		return getJSON(ctx, "http://"+at.prometheus+"/api/v1/query?query=1", http.StatusOK, &answer)
	}))
}

func (r *serverRoom) startRedis(at *serverAddresses) {
	home := r.newHome("redis-server=8.8.0")
	port := r.freePort()
	at.redis = onLoopback(port)
	config := home.write("redis.conf", "bind "+loopback, "port "+port, `save ""`, "requirepass "+r.password)
	alive := home.start(home.command("bin/redis-server", config), syscall.SIGKILL)
	r.awaitListener(alive, at.redis)

	// One group has taken every entry and acknowledged none, and the other has not begun.
	script := strings.Repeat("RPUSH jobs job\nXADD events * kind job\n", serverLoad) +
		"XGROUP CREATE events busy 0\nXREADGROUP GROUP busy worker STREAMS events >\nXGROUP CREATE events behind 0\n"
	client := home.command("bin/redis-cli", "-e", "-h", loopback, "-p", port)
	client.Env = append(client.Env, "REDISCLI_AUTH="+r.password)
	client.Stdin = strings.NewReader(script)
	r.run(client)
}

func (r *serverRoom) startPostgreSQL(at *serverAddresses) {
	home := r.newHome("postgresql=18.6")
	password := home.write("password", r.password)
	home.dropRoot()
	r.run(home.command("bin/initdb", "--pgdata=data", "--username=app", "--pwfile="+password, "--auth=scram-sha-256", "--no-locale", "--no-sync"))
	port := r.freePort()
	at.postgresql = onLoopback(port)
	server := home.command("bin/postgres", "-D", "data", "-h", loopback, "-p", port, "--unix_socket_directories=", "--fsync=off")
	// SIGKILL would leave its shared memory behind.
	server.SysProcAttr.Pdeathsig = syscall.SIGQUIT
	alive := home.start(server, syscall.SIGQUIT)
	require.NoError(r, await(alive, func(ctx context.Context) error {
		connection, err := pgx.Connect(ctx, at.postgresqlURL())
		if err != nil {
			return err
		}
		defer connection.Close(ctx)
		_, err = connection.Exec(ctx, fmt.Sprintf("CREATE TABLE jobs AS SELECT generate_series(1, %d) AS id", serverLoad))
		return err
	}))
}

func (r *serverRoom) startMySQL(at *serverAddresses) {
	home := r.newHome("mysql-server=9.6.0")
	common := []string{"--no-defaults", "--datadir=" + home.path("data"), "--skip-log-bin", "--innodb-redo-log-capacity=8M", "--performance-schema=OFF"}
	if os.Geteuid() == 0 {
		common = append(common, "--user=root")
	}
	// The server runs this before it lets any client in.
	setup := home.write("setup.sql",
		fmt.Sprintf("ALTER USER root@localhost IDENTIFIED BY '%s';", r.password),
		"CREATE DATABASE shop;",
		"CREATE TABLE shop.jobs (id int);",
		"INSERT INTO shop.jobs VALUES (1)"+strings.Repeat(", (1)", serverLoad-1)+";")
	r.run(home.command("bin/mysqld", append(common, "--initialize-insecure")...))
	port := r.freePort()
	at.mysql = onLoopback(port)
	args := append(common, "--bind-address="+loopback, "--port="+port, "--mysqlx=OFF", "--socket=mysql.sock", "--secure-file-priv=NULL", "--init-file="+setup)
	alive := home.start(home.command("bin/mysqld", args...), syscall.SIGKILL)
	database, err := sql.Open("mysql", at.mysqlDSN())
	require.NoError(r, err)
	defer database.Close()
	require.NoError(r, await(alive, database.PingContext))
}

func (r *serverRoom) startRabbitMQ(at *serverAddresses) context.Context {
	home := r.newHome("rabbitmq-server=4.2.5", "erlang=27.3.4")
	// Left to itself, Erlang would start this as a daemon that outlives the test.
	mapperPort := r.freePort()
	mapper := home.start(home.command("bin/epmd", "-address", loopback, "-port", mapperPort), syscall.SIGKILL)
	r.awaitListener(mapper, onLoopback(mapperPort))

	managementPort := r.freePort()
	at.management = onLoopback(managementPort)
	at.amqp = onLoopback(r.freePort())
	config := home.write("rabbitmq.conf",
		"listeners.tcp.1 = "+at.amqp,
		"management.tcp.ip = "+loopback,
		"management.tcp.port = "+managementPort,
		"collect_statistics_interval = 500",
		"default_vhost = shop",
		"default_user = app",
		"default_pass = "+r.password)
	const node = "rabbit@localhost"
	server := home.command("lib/rabbitmq/sbin/rabbitmq-server", "-noinput")
	server.Env = append(server.Env,
		// With this the script becomes the server, instead of starting it in the background.
		"RABBITMQ_ALLOW_INPUT=1",
		"RABBITMQ_NODENAME="+node,
		"RABBITMQ_CONFIG_FILE="+config,
		"RABBITMQ_ENABLED_PLUGINS_FILE="+home.write("plugins", "[rabbitmq_management]."),
		"RABBITMQ_MNESIA_BASE="+home.path("data"),
		"RABBITMQ_LOG_BASE="+home.dir,
		"RABBITMQ_LOGS=-",
		// Schedulers that are bound to cores starve on a busy machine.
		"RABBITMQ_SCHEDULER_BIND_TYPE=u",
		"ERL_EPMD_PORT="+mapperPort,
		// While it boots, it opens a syslog client, by default on every address.
		// A node that has no name yet also tries its distribution port on every address.
		"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=-syslog protocol {rfc3164,udp,[{ip,{127,0,0,1}}]} -sname "+node,
		// These also reach the short-lived nodes that the server starts.
		"ERL_AFLAGS=-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}")
	return home.start(server, syscall.SIGKILL)
}

func (r *serverRoom) fillRabbitMQ(alive context.Context, at serverAddresses) {
	var connection *amqp.Connection
	require.NoError(r, await(alive, func(context.Context) (err error) {
		connection, err = amqp.Dial(at.amqpURL())
		return err
	}))
	defer connection.Close()
	channel, err := connection.Channel()
	require.NoError(r, err)
	const durable = true
	_, err = channel.QueueDeclare("orders", durable, false, false, false, nil)
	require.NoError(r, err)
	for range serverLoad {
		require.NoError(r, channel.PublishWithContext(alive, "", "orders", false, false, amqp.Publishing{Body: []byte("job")}))
	}
	// The management API's counts lag behind the queue's.
	require.NoError(r, await(alive, func(ctx context.Context) error {
		var queue struct{ Messages int }
		err := getJSON(ctx, at.managementURL("api/queues/shop/orders"), http.StatusOK, &queue)
		if err == nil && queue.Messages != serverLoad {
			return fmt.Errorf("RabbitMQ counts %d messages", queue.Messages)
		}
		return err
	}))
}

func (r *serverRoom) awaitListener(alive context.Context, address string) {
	require.NoError(r, await(alive, func(ctx context.Context) error {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return connection.Close()
	}))
}

func getJSON(ctx context.Context, url string, wantStatus int, answer any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != wantStatus {
		return fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}
