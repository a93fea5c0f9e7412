package disguise

import (
	"regexp"
	"strings"

	"github.com/samber/lo"
)

// These are the words that KEDA and its drivers look for. They match in any case and keep the user's
// spelling, so one that is wrong stays wrong.
const (
	schemes = `http https amqp amqps redis rediss postgres postgresql mysql mongodb mongodb+srv sqlserver azuresql mssql
		sb nats tls ssl tcp udp unix unixs grpc grpcs ws wss pulsar pulsar+ssl kafka plaintext sasl_ssl sasl_plaintext
		dns file ftp api couchdb`

	// The clients of clouds and services may compare or cut these public suffixes.
	domains = `svc.cluster.local amazonaws.com amazonaws.com.cn servicebus.windows.net core.windows.net database.windows.net
		blob.core.windows.net queue.core.windows.net kusto.windows.net vault.azure.net core.chinacloudapi.cn core.usgovcloudapi.net
		dev.azure.com visualstudio.com login.microsoftonline.com oauth2.googleapis.com googleapis.com iam.gserviceaccount.com
		api.github.com myhuaweicloud.com mongodb.net
		datadoghq.com us3.datadoghq.com us5.datadoghq.com ap1.datadoghq.com ap2.datadoghq.com datadoghq.eu ddog-gov.com`
)

var (
	switches = setOf(`true false t f 0 1 yes no on off enable disable enabled disabled none null`)

	modes = setOf(schemes + `
		plain scram_sha256 scram_sha512 scram-sha-1 scram-sha-256 scram-sha-512 oauthbearer gssapi aws_msk_iam
		basic bearer custom oauth apikey header query auto org ent repo us eu staging inf infinity nan
		allow prefer preferred require required optional mandatory strict verify-ca verify-full skip-verify
		any read-write read-only primary standby prefer-standby primarypreferred secondary secondarypreferred nearest
		majority local available linearizable snapshot snappy zlib zstd mongodb-cr mongodb-x509 mongodb-aws mongodb-oidc external amqplain
		readonly readwrite sspi activedirectorydefault activedirectorypassword activedirectorymsi activedirectorymanagedidentity
		activedirectoryserviceprincipal cache_statement cache_describe describe_exec exec simple_protocol prepare describe
		service_account authorized_user external_account impersonated_service_account
		azurepubliccloud azurechinacloud azureusgovernmentcloud azuregermancloud private
		earliest latest utc queuelength messagerate`)

	// Keys are in the form of normalKey.
	keys = setOf(`
		host hostaddr port user username userid uid password pwd passfile dbname database server address addr datasource initialcatalog
		ssl sslmode sslcert sslkey sslrootcert sslpassword sslsni sslnegotiation channelbinding connecttimeout applicationname options
		searchpath targetsessionattrs service servicefile clientencoding timezone statementcachecapacity statementcachemode
		descriptioncachecapacity defaultqueryexecmode prefersimpleprotocol minreadbuffersize
		encrypt trustservercertificate hostnameincertificate certificate tlsmin connectiontimeout dialtimeout keepalive packetsize log
		appname applicationintent failoverpartner failoverport multisubnetfailover disableretry fedauth integratedsecurity
		authentication protocol columnencryption
		tls charset collation loc parsetime timeout readtimeout writetimeout maxallowedpacket multistatements interpolateparams
		allowallfiles allowcleartextpasswords allowfallbacktoplaintext allownativepasswords allowoldpasswords checkconnliveness
		clientfoundrows columnswithalias rejectreadonly serverpubkey compress strict
		authsource authmechanism authmechanismproperties replicaset readpreference readpreferencetags readconcernlevel w journal
		wtimeoutms retrywrites retryreads directconnection connect loadbalanced compressors zlibcompressionlevel maxpoolsize minpoolsize
		maxconnecting maxidletimems connecttimeoutms sockettimeoutms serverselectiontimeoutms heartbeatfrequencyms localthresholdms
		maxstalenessseconds timeoutms tlsinsecure tlscafile tlscertificatekeyfile srvmaxhosts srvservicename
		heartbeat channelmax cacertfile certfile keyfile servernameindication
		defaultendpointsprotocol accountname accountkey accountendpoint endpoint endpointsuffix blobendpoint queueendpoint tableendpoint
		fileendpoint sharedaccesskey sharedaccesskeyname sharedaccesssignature entitypath usedevelopmentstorage usedevelopmentemulator
		sr sig se skn sv sp
		type projectid privatekeyid privatekey clientemail clientid clientsecret refreshtoken authuri tokenuri tokenurl universedomain
		authproviderx509certurl clientx509certurl quotaprojectid audience subjecttokentype credentialsource file url
		serviceaccountimpersonationurl sourcecredentials
		defaultrealm kdc adminserver dnslookupkdc dnslookuprealm
		authorization auths auth logicalcluster identitypoolid`)

	usualPorts = setOf(`80 443 1433 2379 3306 4222 5432 5671 5672 6379 6380 8080 8086 8222 8443 9042 9090 9092 9093 9094 9096 9098 9200
		15671 15672 26379 27017`)

	// A small number is a port, a threshold or a time-out, and may decide how an object scales.
	smallNumber = regexp.MustCompile(`^-?\d{1,5}(?:\.\d{1,5})?(?:ms|s|m|h)?$`)
)

func setOf(words string) map[string]bool {
	return lo.Associate(strings.Fields(words), func(word string) (string, bool) { return word, true })
}

var keyPunctuation = strings.NewReplacer(" ", "", "_", "", "-", "")

func normalKey(key string) string { return strings.ToLower(keyPunctuation.Replace(key)) }

func isSwitch(word string) bool { return word == "" || switches[strings.ToLower(word)] }

func isMode(word string) bool { return isSwitch(word) || modes[strings.ToLower(word)] }

// isModeList recognizes "scram_sha512", and "tls, basic" too.
func isModeList(value string) bool {
	return lo.EveryBy(strings.Split(value, ","), func(word string) bool { return isMode(strings.TrimSpace(word)) })
}

// IsKeyword reports whether a word means something to KEDA or to a driver.
func IsKeyword(word string) bool { return isMode(word) || keys[normalKey(word)] || usualPorts[word] }
