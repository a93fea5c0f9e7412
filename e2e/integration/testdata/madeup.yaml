# Objects whose Secrets and variables are all kept elsewhere.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: kafka}
spec:
  secretTargetRef:
    - {parameter: sasl, name: kafka, key: sasl}
    - {parameter: username, name: kafka, key: username}
    - {parameter: password, name: kafka, key: password}
    - {parameter: tls, name: kafka, key: tls}
    - {parameter: ca, name: kafka, key: ca}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: rabbitmq}
spec:
  secretTargetRef: [{parameter: host, name: rabbitmq, key: url}]
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: prometheus}
spec:
  secretTargetRef: [{parameter: bearerToken, name: prometheus, key: token}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: brokers}
spec:
  scaleTargetRef: {name: brokers}
  triggers:
    - type: kafka
      authenticationRef: {name: kafka}
      metadata: {bootstrapServersFromEnv: BROKERS, consumerGroup: billing, topic: invoices}
    - type: rabbitmq
      authenticationRef: {name: rabbitmq}
      metadata: {queueName: jobs, mode: QueueLength, value: "20"}
    - type: rabbitmq
      metadata: {hostFromEnv: MANAGEMENT, queueName: mail, mode: MessageRate, value: "20"}
    - type: prometheus
      authenticationRef: {name: prometheus}
      metadata: {serverAddress: "http://prometheus.example", query: sum(jobs), threshold: "5", authModes: bearer}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: databases}
spec:
  scaleTargetRef: {name: databases}
  triggers:
    - type: postgresql
      metadata: {connectionFromEnv: POSTGRESQL, query: SELECT 1, targetQueryValue: "1"}
    - type: mysql
      metadata: {connectionStringFromEnv: MYSQL, query: SELECT 1, queryValue: "4"}
    - type: redis-sentinel
      metadata: {hostsFromEnv: HOSTS, ports: "26379,26380", sentinelMasterFromEnv: MASTER, sentinelPasswordFromEnv: PASSWORD, listName: jobs}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: job}
spec:
  jobTargetRef:
    template:
      spec:
        restartPolicy: Never
        containers:
          - name: main
            image: none
            envFrom: [{secretRef: {name: redis}}]
            env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: redis, key: password}}}]
  triggers:
    - type: redis
      metadata: {addressFromEnv: REDIS, passwordFromEnv: PASSWORD, listName: jobs}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: one-key}
spec:
  secretTargetRef:
    - {parameter: host, name: one-key, key: value}
    - {parameter: port, name: one-key, key: value}
---
# No value that is made up fits both of its parameters.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: unlucky}
spec:
  scaleTargetRef: {name: unlucky}
  triggers:
    - type: redis
      authenticationRef: {name: one-key}
      metadata: {listName: jobs}
---
# A true fault beside a made-up value.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: no-query}
spec:
  scaleTargetRef: {name: no-query}
  triggers:
    - type: postgresql
      metadata: {connectionFromEnv: POSTGRESQL, targetQueryValue: "1"}
